package dev.podrpc.internal.thread;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One thread for deadlines and chores. Its tasks must be short, and never run users' code. */
public final class Ticker implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Ticker.class);

  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          1, Threads.named("timer"), new ThreadPoolExecutor.DiscardPolicy());

  public Ticker() {
    timer.setRemoveOnCancelPolicy(true);
  }

  /** Runs {@code task} at a {@link System#nanoTime} instant. Cancelling it frees its memory. */
  public Future<?> at(long instant, Runnable task) {
    return timer.schedule(logged(task), instant - System.nanoTime(), NANOSECONDS);
  }

  /** Runs {@code task} until it is cancelled, even if it throws. */
  public Future<?> every(Duration period, Runnable task) {
    return timer.scheduleWithFixedDelay(
        logged(task), period.toNanos(), period.toNanos(), NANOSECONDS);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  private static Runnable logged(Runnable task) {
    return () -> {
      try {
        task.run();
      } catch (RuntimeException | Error e) {
        log.error("A timer task failed", e);
      }
    };
  }
}
