package dev.podrpc.internal.thread;

import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Completes users' futures. Two threads are enough until callbacks block; then it adds threads, so
 * that other calls still end on time. A call is in flight until its turn comes here, so the limit
 * on calls in flight bounds the backlog.
 */
public final class Callbacks implements Executor, AutoCloseable {
  private static final int FEWEST = 2;
  private static final int MOST_WHILE_MOVING = 256;
  private static final Duration PERIOD = Duration.ofMillis(50);

  /** A thread that ends fewer tasks in a period is waiting on something, so more would help. */
  private static final int QUICK_TASKS_PER_PERIOD = 10;

  private final ThreadPoolExecutor pool = Threads.pool("callback", FEWEST, Integer.MAX_VALUE);
  private final Future<?> watch;
  private long completedBefore;
  private boolean wasWaiting;

  public Callbacks(Ticker ticker) {
    pool.setRejectedExecutionHandler(
        (task, closed) -> Threads.named("callback").newThread(task).start());
    watch = ticker.every(PERIOD, this::adjust);
  }

  @Override
  public void execute(Runnable task) {
    pool.execute(task);
  }

  /** What is waiting still runs. */
  @Override
  public void close() {
    watch.cancel(false);
    resize(pool.getCorePoolSize() + Math.min(MOST_WHILE_MOVING, pool.getQueue().size()));
    pool.shutdown();
  }

  private void adjust() {
    long completed = pool.getCompletedTaskCount() - completedBefore;
    completedBefore += completed;
    int size = pool.getCorePoolSize();
    int waiting = pool.getQueue().size();
    // Callbacks that all wait for calls of their own would wait for ever behind any fixed bound.
    boolean mayGrow = size < MOST_WHILE_MOVING || completed == 0;
    if (waiting > 0 && wasWaiting && mayGrow && completed < (long) size * QUICK_TASKS_PER_PERIOD) {
      resize(size + Math.min(size, waiting));
    } else if (waiting == 0 && size > FEWEST && pool.getActiveCount() < size / 4 + 1) {
      resize(Math.max(FEWEST, size / 2));
    }
    wasWaiting = waiting > 0;
  }

  /** Only a lower maximum makes idle threads leave, and it may never be below the core size. */
  private synchronized void resize(int size) {
    pool.setMaximumPoolSize(Math.max(size, pool.getCorePoolSize()));
    pool.setCorePoolSize(size);
    pool.setMaximumPoolSize(size);
  }
}
