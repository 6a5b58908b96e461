package dev.podrpc.internal.breaker;

/** Open because health or readiness says so. Time does not end it. */
final class Held implements State {
  private final Breaker breaker;
  private final Admission.Rejection rejection;

  Held(Breaker breaker, String cause) {
    this.breaker = breaker;
    // Nobody knows when the hold will end, so callers are told to retry after one cooldown.
    this.rejection = new Admission.Rejection(cause, breaker.rules.cooldown());
  }

  @Override
  public Phase phase() {
    return Phase.OPEN;
  }

  @Override
  public Admission admit(Purpose purpose) {
    return purpose == Purpose.HEALTH ? new Permit(breaker, null, purpose) : rejection;
  }
}
