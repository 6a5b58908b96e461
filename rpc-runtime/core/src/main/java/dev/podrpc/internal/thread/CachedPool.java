package dev.podrpc.internal.thread;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;

/** A pool that starts a thread only when none is idle. */
final class CachedPool implements Scheduler.Pool {
  private final ThreadPoolExecutor threads;

  CachedPool(String label, int maxThreads) {
    threads =
        new ThreadPoolExecutor(
            0,
            maxThreads,
            Threads.IDLE_SECONDS,
            SECONDS,
            new SynchronousQueue<>(),
            Threads.named(label));
  }

  @Override
  public void execute(Runnable task) {
    while (true) {
      try {
        threads.execute(task);
        return;
      } catch (RejectedExecutionException full) {
        if (threads.isShutdown()) {
          throw full;
        }
        // It is full only while a thread that has finished its task is on its way back.
        LockSupport.parkNanos(50_000);
      }
    }
  }

  @Override
  public void keepNoIdleThreads() {
    threads.setKeepAliveTime(1, NANOSECONDS);
  }

  @Override
  public void shutdownNow() {
    threads.shutdownNow();
  }
}
