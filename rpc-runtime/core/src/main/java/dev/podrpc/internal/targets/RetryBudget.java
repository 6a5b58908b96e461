package dev.podrpc.internal.targets;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;

/**
 * Limits the retries and hedges to one target, so that they cannot multiply the load on a service
 * that is failing. Each call earns a fifth of one. A small allowance, which comes back with time,
 * lets a quiet caller retry too.
 */
public final class RetryBudget {
  private static final int CALLS_PER_RETRY = 5;
  private static final int MAX_SAVED = 200;
  private static final int ALLOWANCE = 10;
  private static final long REFILL_NANOS = SECONDS.toNanos(2);

  @GuardedBy("this")
  private int calls;

  @GuardedBy("this")
  private int allowance = ALLOWANCE;

  @GuardedBy("this")
  private long refilledAt;

  public synchronized void addCall() {
    calls = Math.min(calls + 1, MAX_SAVED * CALLS_PER_RETRY);
  }

  /** Takes one retry, if there is one. */
  public synchronized boolean tryTake(long now) {
    if (calls >= CALLS_PER_RETRY) {
      calls -= CALLS_PER_RETRY;
      return true;
    }
    long earned = allowance == ALLOWANCE ? 0 : (now - refilledAt) / REFILL_NANOS;
    allowance = (int) Math.min(ALLOWANCE, allowance + earned);
    refilledAt = allowance == ALLOWANCE ? now : refilledAt + earned * REFILL_NANOS;
    if (allowance == 0) {
      return false;
    }
    allowance--;
    return true;
  }
}
