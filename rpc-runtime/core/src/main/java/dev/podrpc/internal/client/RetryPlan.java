package dev.podrpc.internal.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.internal.contract.MethodRules;
import dev.podrpc.internal.targets.RetryBudget;
import dev.podrpc.internal.wire.ErrorReason;
import java.util.function.DoubleSupplier;

/** Decides whether and when one call makes another attempt. It is given the time. */
final class RetryPlan {
  private static final long FIRST_BACKOFF_NANOS = MILLISECONDS.toNanos(100);
  private static final long MAX_BACKOFF_NANOS = SECONDS.toNanos(2);

  /** What a failure says about running the request again. */
  enum Cause {
    DID_NOT_RUN,
    MAY_HAVE_RUN,
    /**
     * No other attempt may be sent. One that is in flight, perhaps at another pod, can still
     * succeed.
     */
    STOP,
    /** The target has answered, and another attempt would get the same answer. */
    FINAL;

    static Cause of(Failure failure) {
      if (failure instanceof Failure.ErrorReply reply) {
        int status = reply.statusCode();
        if (ErrorReason.OVERLOADED.matches(status, reply.error())) {
          return DID_NOT_RUN;
        }
        return status == 503
            ? MAY_HAVE_RUN
            : status >= 500 || ErrorReason.ROUTE_NOT_FOUND.matches(status, reply.error())
                ? STOP
                : FINAL;
      }
      if (failure instanceof Failure.BrokerUnavailable down) {
        return down.sent() ? MAY_HAVE_RUN : DID_NOT_RUN;
      }
      if (failure instanceof Failure.TargetUnavailable || failure instanceof Failure.TooManyCalls) {
        return DID_NOT_RUN;
      }
      return failure instanceof Failure.UnreadableReply ? FINAL : STOP;
    }
  }

  /** What a call is to do when its next attempt is due. */
  enum Decision {
    RETRY("podrpc.client.retries"),
    HEDGE("podrpc.client.hedges"),
    NO_BUDGET("podrpc.client.retry.budget.exhausted");

    private final String counter;

    Decision(String counter) {
      this.counter = counter;
    }

    String counter() {
      return counter;
    }
  }

  private final MethodRules rules;
  private final boolean idempotent;
  private final long deadline;
  private final RetryBudget budget;
  private final DoubleSupplier random;
  private int started = 1;
  private int inFlight = 1;
  private boolean stopped;
  private long nextAt;

  /** Starts with the first attempt in flight. */
  RetryPlan(
      MethodRules rules,
      boolean idempotent,
      long now,
      long deadline,
      RetryBudget budget,
      DoubleSupplier random) {
    this.rules = rules;
    this.idempotent = idempotent;
    this.deadline = deadline;
    this.budget = budget;
    this.random = random;
    budget.addCall();
    planHedge(now);
  }

  /** When the next attempt is due. It is the deadline if none is planned. */
  long nextAt() {
    return stopped || started == rules.maxAttempts() || nextAt - deadline >= 0 ? deadline : nextAt;
  }

  /** Whether the call has nothing left to wait for. */
  boolean isOver() {
    return inFlight == 0 && nextAt() == deadline;
  }

  /**
   * Records a failed attempt. Returns true if the call must end with it, whatever else is in
   * flight.
   */
  boolean failed(Cause cause, long now) {
    inFlight--;
    stopped |= cause != Cause.DID_NOT_RUN && !(cause == Cause.MAY_HAVE_RUN && idempotent);
    if (inFlight == 0) {
      long longest = Math.min(MAX_BACKOFF_NANOS, FIRST_BACKOFF_NANOS << Math.min(started - 1, 10));
      nextAt = now + longest / 2 + (long) (random.getAsDouble() * longest / 2);
    }
    return cause == Cause.FINAL || isOver();
  }

  /** Plans no more attempts. */
  void stop() {
    stopped = true;
  }

  /** Takes the attempt that is due from the budget. */
  Decision start(long now) {
    if (!budget.tryTake(now)) {
      stopped = true;
      return Decision.NO_BUDGET;
    }
    started++;
    planHedge(now);
    return inFlight++ == 0 ? Decision.RETRY : Decision.HEDGE;
  }

  private void planHedge(long now) {
    nextAt = rules.hedgeAfter().isZero() ? deadline : now + rules.hedgeAfter().toNanos();
  }
}
