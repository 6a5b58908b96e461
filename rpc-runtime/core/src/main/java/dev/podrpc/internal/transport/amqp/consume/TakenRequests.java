package dev.podrpc.internal.transport.amqp.consume;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.internal.thread.Scheduler;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Counts the unfinished requests of one queue, across all the channels and connections that it has
 * had.
 */
final class TakenRequests {
  /**
   * A backlog can keep arriving for a while after the pod was last full, as it refuses the stale
   * part.
   */
  private static final long BUSY_NANOS = SECONDS.toNanos(1);

  private static final long READ_AHEAD_BYTES = 16 << 20;
  private static final int OVERHEAD_BYTES = 1024;

  private final int fullAt;
  private final Scheduler scheduler;
  private final AtomicInteger count = new AtomicInteger();
  private final AtomicLong bytes = new AtomicLong();
  private volatile long lastFull = System.nanoTime() - 2 * BUSY_NANOS;

  TakenRequests(QueueSpec spec, Scheduler scheduler) {
    // Finished requests that wait for their batch of acks use up the rest of the prefetch.
    this.fullAt = spec.prefetch() - spec.ackBatch() + 1;
    this.scheduler = scheduler;
  }

  int count() {
    return count.get();
  }

  /** Whether the pod holds little enough to take more than its prefetch. */
  boolean mayReadAhead() {
    return bytes.get() <= READ_AHEAD_BYTES;
  }

  /** Notes that requests were waiting in the queue when the consumer started. */
  void sawBacklog() {
    lastFull = System.nanoTime();
  }

  /** Counts a request, and says whether it can have waited. */
  QueueWait.Arrival add(byte[] body) {
    bytes.addAndGet(body.length + (long) OVERHEAD_BYTES);
    boolean wasFull = count.getAndIncrement() >= fullAt;
    long recently = System.nanoTime() - BUSY_NANOS;
    if (scheduler.pausedSince(recently) > 0) {
      return QueueWait.Arrival.AFTER_PAUSE;
    }
    return wasFull || lastFull - recently > 0 ? QueueWait.Arrival.BUSY : QueueWait.Arrival.IDLE;
  }

  void remove(byte[] body) {
    bytes.addAndGet(-(body.length + (long) OVERHEAD_BYTES));
    if (count.get() >= fullAt) {
      sawBacklog();
    }
    count.decrementAndGet();
  }
}
