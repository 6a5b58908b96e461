package dev.podrpc.internal.thread;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** Makes the runtime's threads and pools, and waits on them. */
public final class Threads {
  private Threads() {}

  public static ThreadFactory named(String job) {
    AtomicInteger count = new AtomicInteger();
    return task -> {
      Thread thread =
          new Thread(null, task, "podrpc-" + job + "-" + count.incrementAndGet(), 0, false);
      thread.setDaemon(true);
      return thread;
    };
  }

  /**
   * Waits for a condition, or a {@link System#nanoTime} deadline. It looks when {@code monitor} is
   * signalled, and ten times a second. An interrupt is kept for later: it is common at shutdown,
   * and must not cost the replies that closing waits for.
   */
  public static void await(Object monitor, BooleanSupplier condition, long deadline) {
    boolean interrupted = false;
    synchronized (monitor) {
      for (long left; !condition.getAsBoolean() && (left = deadline - System.nanoTime()) > 0; ) {
        try {
          NANOSECONDS.timedWait(monitor, Math.min(left, MILLISECONDS.toNanos(100)));
        } catch (InterruptedException e) {
          interrupted = true;
        }
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  public static void signal(Object monitor) {
    synchronized (monitor) {
      monitor.notifyAll();
    }
  }

  /** A pool that throws {@link RejectedExecutionException} once {@code backlog} tasks wait. */
  public static ThreadPoolExecutor pool(String job, int threads, int backlog) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads, threads, 60, SECONDS, new LinkedBlockingQueue<>(backlog), named(job));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
