package dev.podrpc.internal.thread;

import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * Completes users' futures. Two threads are enough until callbacks block; then it adds threads, up
 * to a bound, so that other calls still end on time. Its backlog is bounded by the limit on calls
 * in flight, since a call is in flight until its turn comes here.
 */
public final class Callbacks implements Executor, AutoCloseable {
  private static final int FEWEST = 2;
  private static final int MOST = 256;

  private final ThreadPoolExecutor pool = Threads.pool("callback", FEWEST, Integer.MAX_VALUE);
  private final Set<Thread> busy = ConcurrentHashMap.newKeySet();
  private final Future<?> watch;
  private int stuckChecks;
  private long completedAtLastCheck;

  public Callbacks(Ticker ticker) {
    pool.setMaximumPoolSize(MOST);
    pool.setRejectedExecutionHandler(
        (task, closed) -> Threads.named("callback").newThread(task).start());
    watch = ticker.every(Duration.ofMillis(50), this::resize);
  }

  @Override
  public void execute(Runnable task) {
    pool.execute(
        () -> {
          busy.add(Thread.currentThread());
          try {
            task.run();
          } finally {
            busy.remove(Thread.currentThread());
          }
        });
  }

  /** What is waiting still runs. */
  @Override
  public void close() {
    watch.cancel(false);
    pool.setCorePoolSize(pool.getQueue().isEmpty() ? FEWEST : MOST);
    pool.shutdown();
  }

  private void resize() {
    long completed = pool.getCompletedTaskCount();
    int size = pool.getCorePoolSize();
    boolean waiting = !pool.getQueue().isEmpty();
    // A thread in a socket read looks runnable, so a long lack of progress counts too.
    stuckChecks = waiting && completed == completedAtLastCheck ? stuckChecks + 1 : 0;
    completedAtLastCheck = completed;
    if (waiting
        && (stuckChecks >= 5 || busy.stream().filter(Callbacks::isParked).count() >= size)) {
      pool.setCorePoolSize(Math.min(MOST, size * 2));
    } else if (size > FEWEST && !waiting && busy.isEmpty()) {
      pool.setCorePoolSize(FEWEST);
    }
  }

  private static boolean isParked(Thread thread) {
    Thread.State state = thread.getState();
    return state == Thread.State.WAITING || state == Thread.State.TIMED_WAITING;
  }
}
