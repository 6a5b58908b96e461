package dev.podrpc.internal.breaker;

import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import org.jspecify.annotations.Nullable;

/**
 * Permission to send one request. Only a breaker issues one. The request's verdict goes to the
 * state that issued the permit, so it has no effect once the breaker has left that state.
 */
public final class Permit implements Admission {
  private static final AtomicIntegerFieldUpdater<Permit> SETTLED =
      AtomicIntegerFieldUpdater.newUpdater(Permit.class, "settled");

  private final Breaker breaker;
  private final @Nullable State issuer;
  private final Purpose purpose;
  private final long issuedAt;
  private long duration = -1;
  private volatile int settled;

  /** {@code issuer} is null if the request's verdict is not to be counted. */
  Permit(Breaker breaker, @Nullable State issuer, Purpose purpose) {
    this.breaker = breaker;
    this.issuer = issuer;
    this.purpose = purpose;
    this.issuedAt = breaker.rules.needsDurations() ? breaker.now() : 0;
  }

  public boolean isSettled() {
    return settled != 0;
  }

  /** Whether the policy counts a reply with this status as a failure. */
  public boolean failsOn(int statusCode) {
    return purpose == Purpose.CALL
        && statusCode >= 300
        && breaker.rules.failOnStatus().test(statusCode);
  }

  /** Takes the request's duration now, and not when it is settled. */
  public void stopClock() {
    if (duration < 0) {
      duration = breaker.rules.needsDurations() ? breaker.now() - issuedAt : 0;
    }
  }

  /**
   * Records that the target answered this request in time.
   *
   * @param order a number that is higher for each request that is sent later
   */
  public void answered(long order) {
    breaker.answers.answered(purpose, order);
  }

  /** Whether the target has ever answered a call, of any method. */
  public boolean targetHasAnswered() {
    return breaker.answers.hasAnsweredACall();
  }

  /**
   * Reports that the target did not answer. That is a failure, unless it has answered a request
   * that was sent later: then the fault lies with one pod or one request, and not with the whole
   * target.
   *
   * @return whether the breaker is now open
   */
  public boolean timedOut(long order) {
    settle(breaker.answers.isOvertaken(purpose, order) ? Verdict.IGNORED : Verdict.FAILED);
    return breaker.phase() == Phase.OPEN;
  }

  /**
   * Reports that a call succeeded after its caller had given up, and within the method's own
   * timeout. The target was working, so its run of failures ends, and so does a cooldown that the
   * run caused.
   */
  public void succeededLate() {
    if (issuer != null && purpose == Purpose.CALL) {
      breaker.lateSuccess(issuer);
    }
  }

  /** Reports how the request ended. Only the first report counts. */
  public void settle(Verdict verdict) {
    if (!SETTLED.compareAndSet(this, 0, 1) || issuer == null) {
      return;
    }
    if (purpose == Purpose.PING) {
      issuer.pingEnded(verdict == Verdict.FAILED ? Verdict.UNREACHED : verdict);
    } else {
      stopClock();
      boolean slow = verdict == Verdict.SUCCESS && duration > breaker.rules.slowCall();
      issuer.callEnded(slow ? Verdict.FAILED : verdict, duration);
    }
  }
}
