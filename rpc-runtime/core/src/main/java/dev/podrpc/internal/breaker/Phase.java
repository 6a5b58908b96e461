package dev.podrpc.internal.breaker;

/** The states of a breaker. */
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
