package dev.podrpc.internal.server;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.internal.thread.ByteBudget;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.thread.Threads;

/**
 * Limits the bytes of the large requests that a pod holds, since AMQP has no prefetch limit in
 * bytes. At the limit it makes the thread that reads the socket wait, which leaves further requests
 * in the broker.
 */
final class RequestMemory {
  /** The prefetch limits small requests well enough. */
  private static final int SMALL_BYTES = 64 * 1024;

  /** Pings wait behind the reader too, so it waits only while handlers keep finishing. */
  private static final long MAX_IDLE_WAIT_NANOS = SECONDS.toNanos(2);

  private final ByteBudget budget;
  private final Scheduler scheduler;
  private volatile boolean full;
  private volatile long lastChange;

  RequestMemory(long limit, Scheduler scheduler) {
    this.scheduler = scheduler;
    budget = new ByteBudget(limit);
  }

  /** Returns false if there is no room. A request that {@code mustFit} is counted even then. */
  boolean acquire(int bytes, boolean mustFit) {
    if (bytes <= SMALL_BYTES) {
      return true;
    }
    while (!budget.tryAcquire(bytes)) {
      if (!full) {
        lastChange = scheduler.now();
        full = true;
      }
      long seen = lastChange;
      scheduler.await(this, () -> lastChange != seen, seen + MAX_IDLE_WAIT_NANOS);
      if (lastChange == seen) {
        if (mustFit) {
          budget.acquire(bytes);
        }
        return mustFit || budget.tryAcquire(bytes);
      }
    }
    full = false;
    return true;
  }

  long used() {
    return budget.used();
  }

  void release(int bytes) {
    if (bytes > SMALL_BYTES) {
      budget.release(bytes);
      lastChange = scheduler.now();
      Threads.signal(this);
    }
  }
}
