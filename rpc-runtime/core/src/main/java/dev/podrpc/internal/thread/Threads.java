package dev.podrpc.internal.thread;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;

/** Makes named daemon threads, and pools that give theirs up when idle. */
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

  /** A pool that throws {@link RejectedExecutionException} once {@code backlog} tasks wait. */
  public static ThreadPoolExecutor pool(String job, int threads, int backlog) {
    ThreadPoolExecutor pool =
        new ThreadPoolExecutor(
            threads, threads, 60, SECONDS, new LinkedBlockingQueue<>(backlog), named(job));
    pool.allowCoreThreadTimeOut(true);
    return pool;
  }
}
