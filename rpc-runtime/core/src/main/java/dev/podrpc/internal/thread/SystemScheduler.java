package dev.podrpc.internal.thread;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The system's clock, with one thread for all timers. */
public final class SystemScheduler implements Scheduler {
  private static final Logger log = LoggerFactory.getLogger(SystemScheduler.class);
  private static final int BACKGROUND_THREADS = 4;

  private final ScheduledThreadPoolExecutor timer =
      new ScheduledThreadPoolExecutor(
          1, Threads.named("timer"), new ThreadPoolExecutor.DiscardPolicy());
  private final Pool backgroundThreads = new CachedPool("background", BACKGROUND_THREADS);
  private final BoundedExecutor<Runnable> background =
      new BoundedExecutor<>(BACKGROUND_THREADS, backgroundThreads, Runnable::run);

  private final PauseDetector pauses = new PauseDetector();

  public SystemScheduler() {
    timer.setRemoveOnCancelPolicy(true);
    Future<?> unused = every(PauseDetector.PERIOD, pauses::tick);
  }

  @Override
  public long now() {
    return System.nanoTime();
  }

  @Override
  public long pausedSince(long instant) {
    return pauses.nanosSince(instant);
  }

  @Override
  public Pool newPool(String label, int maxThreads) {
    return new CachedPool(label, maxThreads);
  }

  @Override
  public Future<?> at(long instant, Runnable task) {
    return timer.schedule(logged(task), instant - System.nanoTime(), NANOSECONDS);
  }

  @Override
  public Future<?> every(Duration period, Runnable task) {
    return timer.scheduleWithFixedDelay(
        logged(task), period.toNanos(), period.toNanos(), NANOSECONDS);
  }

  @Override
  public void inBackground(Runnable task) {
    background.submit(task);
  }

  @Override
  public void await(Object monitor, BooleanSupplier condition, long deadline) {
    Threads.await(monitor, condition, deadline);
  }

  @Override
  public void close() {
    timer.shutdownNow();
    backgroundThreads.keepNoIdleThreads();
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
