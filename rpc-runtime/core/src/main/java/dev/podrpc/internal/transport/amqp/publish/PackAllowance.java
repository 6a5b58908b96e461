package dev.podrpc.internal.transport.amqp.publish;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.atomic.AtomicLong;

/**
 * How many packed requests a caller may have in flight to one queue. A pod's prefetch counts a pack
 * as one request, so this bounds how much more than that one caller can give it.
 *
 * <p>A burst gets {@link #LEAST}. A lasting load gets more, but only while the pods answer the
 * whole allowance in each period, so that the extra requests are never much work.
 */
final class PackAllowance {
  static final int LEAST = 128;
  private static final int MOST = 1024;
  private static final long PERIOD_NANOS = MILLISECONDS.toNanos(100);

  private final AtomicLong ended = new AtomicLong();
  private int limit = LEAST;
  private long periodStart;

  PackAllowance(long now) {
    periodStart = now;
  }

  /** Only the writer's thread asks, and only when {@link #LEAST} is not enough. */
  int limit(long now) {
    long elapsed = now - periodStart;
    if (elapsed >= PERIOD_NANOS) {
      boolean keptUp = ended.getAndSet(0) >= limit && elapsed < 2 * PERIOD_NANOS;
      limit = keptUp ? Math.min(MOST, 2 * limit) : LEAST;
      periodStart = now;
    }
    return limit;
  }

  void onEnded(int requests) {
    ended.addAndGet(requests);
  }
}
