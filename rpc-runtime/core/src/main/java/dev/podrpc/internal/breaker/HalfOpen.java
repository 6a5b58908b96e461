package dev.podrpc.internal.breaker;

import org.jspecify.annotations.Nullable;

/**
 * Lets a set number of probes through, which must all succeed. If a probe's verdict is {@link
 * Verdict#IGNORED}, another request takes its place.
 */
final class HalfOpen implements State {
  private final Breaker breaker;
  private final Rules rules;
  private final long cooldown;
  private final boolean openedByCalls;

  // Guarded by the breaker.
  private int taken;
  private int succeeded;
  private long nextProbeAt;

  HalfOpen(Breaker breaker, long cooldown, boolean openedByCalls) {
    this.breaker = breaker;
    this.rules = breaker.rules;
    this.cooldown = cooldown;
    this.openedByCalls = openedByCalls;
    this.nextProbeAt = breaker.now();
  }

  @Override
  public Phase phase() {
    return Phase.HALF_OPEN;
  }

  @Override
  public @Nullable Admission admit(Purpose purpose) {
    synchronized (breaker) {
      if (!breaker.isIn(this)) {
        return null;
      }
      if (purpose != Purpose.CALL && (purpose != Purpose.PING || openedByCalls)) {
        return new Permit(breaker, null, purpose);
      }
      long now = breaker.now();
      long wait = Math.max(0, nextProbeAt - now);
      if (taken == rules.probes()) {
        return new Admission.Rejection("its probes are taken", wait);
      }
      if (wait > 0) {
        return new Admission.Rejection("its next probe is not due", wait);
      }
      taken++;
      nextProbeAt = now + rules.probeInterval();
      return new Permit(breaker, this, purpose);
    }
  }

  @Override
  public void callEnded(Verdict verdict, long duration) {
    Rules.Latency latency = rules.latency();
    boolean stillSlow = verdict == Verdict.SUCCESS && latency != null && duration > latency.limit();
    probeEnded(stillSlow ? Verdict.FAILED : verdict);
  }

  @Override
  public void pingEnded(Verdict verdict) {
    probeEnded(verdict);
  }

  @Override
  public State afterReturn(long goneSince) {
    return new HalfOpen(breaker, cooldown, openedByCalls);
  }

  private void probeEnded(Verdict verdict) {
    synchronized (breaker) {
      if (verdict == Verdict.IGNORED) {
        taken--;
      } else if (verdict != Verdict.SUCCESS) {
        String cause = "a probe failed";
        breaker.move(
            this,
            new Open(
                breaker,
                this,
                rules.cooldownAfter(cooldown),
                openedByCalls || verdict == Verdict.FAILED,
                cause),
            cause);
      } else if (++succeeded == rules.probes()) {
        breaker.move(
            this,
            new Closed(breaker),
            succeeded == 1 ? "a probe succeeded" : succeeded + " probes succeeded");
      }
    }
  }
}
