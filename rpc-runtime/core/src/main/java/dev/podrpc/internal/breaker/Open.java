package dev.podrpc.internal.breaker;

import org.jspecify.annotations.Nullable;

/**
 * Refuses every request until the cooldown ends. It checks the time when asked, and has no timer.
 */
final class Open implements State {
  private final Breaker breaker;
  private final State previous;
  private final long cooldown;
  private final long endsAt;
  private final boolean openedByCalls;
  private final String cause;

  /** {@code openedByCalls} says that failed calls opened it, so that a ping cannot be its probe. */
  Open(Breaker breaker, State previous, long cooldown, boolean openedByCalls, String cause) {
    this.breaker = breaker;
    this.previous = previous;
    this.cooldown = cooldown;
    this.endsAt = breaker.now() + cooldown;
    this.openedByCalls = openedByCalls;
    this.cause = cause;
  }

  @Override
  public Phase phase() {
    return Phase.OPEN;
  }

  @Override
  public @Nullable Admission admit(Purpose purpose) {
    long left = endsAt - breaker.now();
    if (left > 0) {
      return new Admission.Rejection(cause, left);
    }
    halfOpen();
    return null;
  }

  @Override
  public void refresh() {
    if (endsAt - breaker.now() <= 0) {
      halfOpen();
    }
  }

  @Override
  public void lateSuccess(State issuer) {
    if (issuer == previous) {
      breaker.move(
          this,
          new HalfOpen(breaker, cooldown, openedByCalls),
          "a call that had too short a timeout succeeded");
    }
  }

  @Override
  public State afterReturn(long goneSince) {
    return endsAt - cooldown - goneSince >= 0
        ? new HalfOpen(breaker, cooldown, openedByCalls)
        : this;
  }

  private void halfOpen() {
    breaker.move(this, new HalfOpen(breaker, cooldown, openedByCalls), "the cooldown ended");
  }
}
