package dev.podrpc.internal.thread;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One timer thread for deadlines and periodic work. Its tasks must be short and never block. */
public final class Scheduler implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(Scheduler.class);
  private static final int BACKGROUND_THREADS = 4;

  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          1, Threads.named("timer"), new ThreadPoolExecutor.DiscardPolicy());
  private final ThreadPoolExecutor backgroundThreads =
      Threads.cached("background", BACKGROUND_THREADS);
  private final BoundedExecutor<Runnable> background =
      new BoundedExecutor<>(BACKGROUND_THREADS, backgroundThreads, Runnable::run);

  private final PauseDetector pauses = new PauseDetector();

  public Scheduler() {
    timer.setRemoveOnCancelPolicy(true);
    Future<?> unused = every(PauseDetector.PERIOD, pauses::tick);
  }

  public PauseDetector pauses() {
    return pauses;
  }

  /** Runs {@code task} at a {@link System#nanoTime} instant. Cancelling it frees its memory. */
  public Future<?> at(long instant, Runnable task) {
    return timer.schedule(logged(task), instant - System.nanoTime(), NANOSECONDS);
  }

  /** Runs {@code task} repeatedly until it is cancelled, even if it throws. */
  public Future<?> every(Duration period, Runnable task) {
    return timer.scheduleWithFixedDelay(
        logged(task), period.toNanos(), period.toNanos(), NANOSECONDS);
  }

  /** Runs a piece of the runtime's own work that would take too long for the timer thread. */
  public void inBackground(Runnable task) {
    background.submit(task);
  }

  @Override
  public void close() {
    timer.shutdownNow();
    Threads.keepNoIdleThreads(backgroundThreads);
  }

  private static Runnable logged(Runnable task) {
    return () -> {
      try {
        task.run();
      } catch (Throwable e) {
        log.error("A timer task failed", e);
      }
    };
  }
}
