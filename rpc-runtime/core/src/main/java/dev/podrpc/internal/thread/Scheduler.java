package dev.podrpc.internal.thread;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;

/**
 * The runtime's clock, timers and threads. The engine gets them only from here, so that a test can
 * replace them. An <i>instant</i>, anywhere in the runtime, is a value of {@link #now}.
 */
public interface Scheduler extends AutoCloseable {
  /** Threads of one name, which are started only when none is idle. */
  interface Pool extends Executor {
    /** Ends the idle threads now, and the others when they become idle. It still takes tasks. */
    void keepNoIdleThreads();

    /** Interrupts the running tasks, and takes no more. */
    void shutdownNow();
  }

  /** Monotonic nanoseconds. */
  long now();

  /** The nanoseconds for which this whole process has not run since an instant. */
  long pausedSince(long instant);

  /** Runs a short task that never blocks. Cancelling it frees its memory. */
  Future<?> at(long instant, Runnable task);

  /** Runs such a task repeatedly until it is cancelled, even if it throws. */
  Future<?> every(Duration period, Runnable task);

  /** Runs a piece of the runtime's own work that would take too long for a timer. */
  void inBackground(Runnable task);

  /**
   * The pool has no queue, so use it through a {@link BoundedExecutor} that never gives it more
   * than {@code maxThreads} tasks at once.
   */
  Pool newPool(String label, int maxThreads);

  /** See {@link Threads#await}. */
  void await(Object monitor, BooleanSupplier condition, long deadline);

  /** Stops the timers. */
  @Override
  void close();
}
