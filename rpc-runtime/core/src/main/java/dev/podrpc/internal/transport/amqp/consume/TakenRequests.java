package dev.podrpc.internal.transport.amqp.consume;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.PodMemory;
import java.util.concurrent.atomic.AtomicInteger;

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

  private final int fullAt;
  private final Scheduler scheduler;
  private final AtomicInteger count = new AtomicInteger();
  private final PodMemory memory;
  private volatile long lastFull = System.nanoTime() - 2 * BUSY_NANOS;

  TakenRequests(QueueSpec spec) {
    // Finished requests that wait for their batch of acks use up the rest of the prefetch.
    this.fullAt = spec.prefetch() - spec.ackBatch() + 1;
    scheduler = spec.shared().scheduler();
    memory = spec.shared().memory();
  }

  int count() {
    return count.get();
  }

  /** Notes that requests were waiting in the queue when the consumer started. */
  void sawBacklog() {
    lastFull = System.nanoTime();
  }

  /** Counts a request, and says whether it can have waited. */
  QueueWait.Arrival add(int bytes) {
    memory.addTaken(bytes);
    boolean wasFull = count.getAndIncrement() >= fullAt;
    long recently = System.nanoTime() - BUSY_NANOS;
    if (scheduler.pausedSince(recently) > 0) {
      return QueueWait.Arrival.AFTER_PAUSE;
    }
    return wasFull || lastFull - recently > 0 ? QueueWait.Arrival.BUSY : QueueWait.Arrival.IDLE;
  }

  void remove(int bytes) {
    memory.addTaken(-bytes);
    if (count.get() >= fullAt) {
      sawBacklog();
    }
    count.decrementAndGet();
  }
}
