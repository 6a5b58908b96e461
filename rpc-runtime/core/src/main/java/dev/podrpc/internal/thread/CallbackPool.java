package dev.podrpc.internal.thread;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * The threads that finish asynchronous calls, and so run whatever users chain to their futures.
 * Those callbacks may block and use up the ordinary threads, so two small reserves are kept for
 * calls that cannot wait. A call waits here at most once in each, which bounds the backlog.
 */
public final class CallbackPool implements AutoCloseable {
  private static final int THREADS = 256;
  private static final int RESERVE_THREADS = 32;
  private static final long RETRY_NANOS = MILLISECONDS.toNanos(50);

  private final Scheduler scheduler;
  private final @Nullable Executor preferred;
  private final Scheduler.Pool threads;
  private final BoundedExecutor<Runnable> ordinary;
  private final BoundedExecutor<Runnable> forNested;
  private final BoundedExecutor<Runnable> forOverdue;

  /** The pool's own threads then run only what {@code preferred}, the user's executor, rejects. */
  public CallbackPool(Scheduler scheduler, @Nullable Executor preferred) {
    this.preferred = preferred;
    this.scheduler = scheduler;
    threads = scheduler.newPool("callback", THREADS + 2 * RESERVE_THREADS);
    ordinary = new BoundedExecutor<>(THREADS, threads, this::retryLater);
    forNested = new BoundedExecutor<>(RESERVE_THREADS, threads, this::retryLater);
    forOverdue = new BoundedExecutor<>(RESERVE_THREADS, threads, this::retryLater);
  }

  /** Adds a task. Returns false if it has to wait for other tasks to finish. */
  public boolean submit(Runnable task) {
    if (preferred != null) {
      try {
        preferred.execute(task);
        return true;
      } catch (RuntimeException rejected) {
        // The call must end even so.
      }
    }
    return ordinary.submit(task);
  }

  /** Also offers a task to the reserve for calls that a blocked callback may be waiting for. */
  public void submitNested(Runnable task) {
    forNested.submit(task);
  }

  /** Also offers a task to the reserve for calls that have reached their deadline. */
  public void submitOverdue(Runnable task) {
    forOverdue.submit(task);
  }

  /** Withdraws a task from wherever it is still waiting. */
  public void remove(Runnable task) {
    ordinary.remove(task);
    forNested.remove(task);
    forOverdue.remove(task);
  }

  /** Whether all the ordinary threads are running tasks. */
  public boolean isFull() {
    return ordinary.isFull();
  }

  /**
   * Tasks still run after this, since closing the runtime fails the calls in flight. Their deadline
   * timers stop, so those that are waiting are offered to the reserve now.
   */
  @Override
  public void close() {
    threads.keepNoIdleThreads();
    for (Runnable waiting : ordinary.removeIf(task -> true)) {
      if (!ordinary.submit(waiting)) {
        forOverdue.submit(waiting);
      }
    }
  }

  /**
   * The JVM could not start a thread. A user's callback must not run on the thread that found out.
   */
  private void retryLater(Runnable task) {
    Future<?> unused = scheduler.at(scheduler.now() + RETRY_NANOS, () -> submit(task));
  }
}
