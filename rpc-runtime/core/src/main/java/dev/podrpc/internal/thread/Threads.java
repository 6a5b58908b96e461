package dev.podrpc.internal.thread;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;

/** Creates the runtime's threads and pools. */
public final class Threads {
  static final long IDLE_SECONDS = 10;

  private Threads() {}

  /** Makes daemon threads named {@code podrpc-<label>-<number>}. */
  public static ThreadFactory named(String label) {
    AtomicInteger count = new AtomicInteger();
    return task -> {
      Thread thread =
          new Thread(null, task, "podrpc-" + label + "-" + count.incrementAndGet(), 0, false);
      thread.setDaemon(true);
      return thread;
    };
  }

  /** One thread that runs tasks in order, and rejects a task once {@code backlog} are waiting. */
  public static ThreadPoolExecutor single(String label, int backlog) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            1, 1, IDLE_SECONDS, SECONDS, new LinkedBlockingQueue<>(backlog), named(label));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }

  /**
   * Waits until a condition holds, or until a {@link System#nanoTime} deadline. It checks when
   * {@code monitor} is signalled, and ten times a second. An interrupt does not end the wait, and
   * its flag is kept: interrupts are common at shutdown, when replies are still to be sent.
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

  /** Makes the threads that are in {@link #await} check their condition. */
  public static void signal(Object monitor) {
    synchronized (monitor) {
      monitor.notifyAll();
    }
  }
}
