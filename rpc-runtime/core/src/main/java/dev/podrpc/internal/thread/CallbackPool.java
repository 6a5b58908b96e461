package dev.podrpc.internal.thread;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * The threads that finish asynchronous calls, and so run whatever users chain to their futures.
 * Such callbacks may block, so a few more threads are kept for calls that have reached their
 * deadline. A call counts as in flight until its turn comes, which bounds the backlog.
 */
public final class CallbackPool implements AutoCloseable {
  private static final int THREADS = 256;
  private static final int RESERVE_THREADS = 32;

  private final ThreadPoolExecutor threads = Threads.cached("callback", THREADS + RESERVE_THREADS);
  private final BoundedExecutor<Runnable> ordinary =
      new BoundedExecutor<>(THREADS, threads, Runnable::run);
  private final BoundedExecutor<Runnable> reserve =
      new BoundedExecutor<>(RESERVE_THREADS, threads, Runnable::run);
  private final Deque<Runnable> overdue = new ConcurrentLinkedDeque<>();

  /** Adds a task. Returns false if every thread is busy, so that it has to wait. */
  public boolean submit(Runnable task) {
    return ordinary.submit(task);
  }

  /**
   * Runs a task on the reserve. The newest goes first, so that a pile of calls with slow callbacks,
   * which are late already, does not make the next call late too.
   */
  public void submitOverdue(Runnable task) {
    overdue.push(task);
    reserve.submit(() -> overdue.pop().run());
  }

  /** Tasks still run after this, since closing the runtime fails the calls in flight. */
  @Override
  public void close() {
    Threads.keepNoIdleThreads(threads);
  }
}
