package dev.podrpc.internal.breaker;

import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Lets everything through, and counts failures until a rule trips. */
final class Closed implements State {
  // The consecutive failures are two counts in one long, so that they change together without a
  // lock: FAILED verdicts in the high 32 bits, and UNREACHED verdicts in the low 32.
  private static final long ONE_FAILED = 1L << 32;

  private static final long ONE_UNREACHED = 1;

  private final Breaker breaker;
  private final Rules rules;
  private final AtomicLong consecutive = new AtomicLong();
  private final @Nullable Window failures;
  private final @Nullable Window latencies;

  Closed(Breaker breaker) {
    this.breaker = breaker;
    this.rules = breaker.rules;
    failures = rules.failureRate() == null ? null : new Window(rules.failureRate().window());
    latencies = rules.latency() == null ? null : new Window(rules.latency().percentile().window());
  }

  @Override
  public State afterReturn(long goneSince) {
    return new Closed(breaker);
  }

  @Override
  public Phase phase() {
    return Phase.CLOSED;
  }

  @Override
  public Admission admit(Purpose purpose) {
    boolean counts = purpose == Purpose.CALL || purpose == Purpose.PING;
    return new Permit(breaker, counts ? this : null, purpose);
  }

  @Override
  public void callEnded(Verdict verdict, long duration) {
    if (verdict == Verdict.IGNORED) {
      return;
    }
    if (verdict != Verdict.SUCCESS) {
      addFailure(verdict == Verdict.FAILED ? ONE_FAILED : ONE_UNREACHED);
    } else if (consecutive.get() != 0) {
      consecutive.set(
          0); // Read first, so that healthy callers share the cache line and never write it.
    }
    Rules.Share rate = rules.failureRate();
    if (failures != null && rate != null) {
      Window.Totals totals =
          failures.add(breaker.now(), verdict != Verdict.SUCCESS, verdict == Verdict.FAILED);
      if (totals.calls() >= rate.minimumCalls()
          && (double) totals.bad() / totals.calls() >= rate.share()) {
        trip(
            totals.failedCalls() > 0 || consecutive.get() >= ONE_FAILED,
            totals.bad() + " of " + totals.calls() + " recent calls failed");
      }
    }
    Rules.Latency latency = rules.latency();
    if (latencies != null && latency != null && verdict != Verdict.UNREACHED) {
      Window.Totals totals = latencies.add(breaker.now(), duration > latency.limit(), false);
      if (totals.calls() >= latency.percentile().minimumCalls()
          && (double) (totals.calls() - totals.bad()) / totals.calls()
              < latency.percentile().share()) {
        trip(
            true,
            totals.bad() + " of " + totals.calls() + " recent calls were over the latency limit");
      }
    }
  }

  /** Pings are not counted in the windows, where successful ones would hide failing calls. */
  @Override
  public void pingEnded(Verdict verdict) {
    if (verdict == Verdict.SUCCESS) {
      consecutive.updateAndGet(both -> both - (both % ONE_FAILED));
    } else if (verdict == Verdict.UNREACHED) {
      addFailure(ONE_UNREACHED);
    }
  }

  @Override
  public void lateSuccess(State issuer) {
    if (issuer == this) {
      consecutive.set(0);
    }
  }

  private void addFailure(long one) {
    long both = consecutive.addAndGet(one);
    long length = both / ONE_FAILED + both % ONE_FAILED;
    if (length >= rules.consecutiveFailures()) {
      trip(both >= ONE_FAILED, length == 1 ? "1 failure" : length + " consecutive failures");
    }
  }

  private void trip(boolean openedByCalls, String cause) {
    breaker.move(this, new Open(breaker, this, rules.cooldown(), openedByCalls, cause), cause);
  }
}
