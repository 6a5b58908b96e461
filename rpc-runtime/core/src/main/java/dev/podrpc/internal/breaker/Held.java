package dev.podrpc.internal.breaker;

/** Open because health or readiness says so. Time does not end it. */
final class Held implements State {
  private final Breaker breaker;
  private final Admission.Refusal refusal;

  Held(Breaker breaker, String cause) {
    this.breaker = breaker;
    // When the hold will end is unknown. The cooldown is the operator's idea of a fair wait.
    this.refusal = new Admission.Refusal(cause, breaker.rules.cooldown());
  }

  @Override
  public Phase phase() {
    return Phase.OPEN;
  }

  @Override
  public Admission admit(Purpose purpose) {
    return purpose == Purpose.HEALTH ? new Permit(breaker, null, purpose) : refusal;
  }
}
