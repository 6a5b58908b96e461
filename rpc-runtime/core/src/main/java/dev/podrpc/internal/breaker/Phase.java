package dev.podrpc.internal.breaker;

/** Whether a breaker is closed, open or half-open, as users see it. */
public enum Phase {
  CLOSED("closed", 0),
  OPEN("open", 1),
  HALF_OPEN("half-open", 2);

  private final String label;
  private final int gauge;

  Phase(String label, int gauge) {
    this.label = label;
    this.gauge = gauge;
  }

  public int gauge() {
    return gauge;
  }

  /** As metrics and logs spell it. */
  public String label() {
    return label;
  }
}
