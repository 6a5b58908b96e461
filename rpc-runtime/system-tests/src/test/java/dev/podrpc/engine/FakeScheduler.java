package dev.podrpc.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.thread.StallLog;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.function.BooleanSupplier;
import java.util.function.IntUnaryOperator;

/**
 * A clock that moves only when a test says so. All timers and all pools run on the test's thread. A
 * handler that should block moves the clock itself, while everything else goes on.
 */
final class FakeScheduler implements Scheduler {
  private record Timer(long instant, long order, FutureTask<?> task) {}

  private final Queue<Timer> timers =
      new PriorityQueue<>(Comparator.comparingLong(Timer::instant).thenComparingLong(Timer::order));
  private final List<Runnable> tasks = new ArrayList<>();
  private final IntUnaryOperator pick;
  private long now = SECONDS.toNanos(1000);
  private long order;
  private long pauseStart;
  private long pauseEnd;

  FakeScheduler() {
    pick = waiting -> 0;
  }

  /** The tasks that are waiting at one moment run in a random order, as threads would. */
  FakeScheduler(Random random) {
    pick = random::nextInt;
  }

  /** Runs one waiting task. Returns false if there is none. */
  boolean runOne() {
    if (tasks.isEmpty()) {
      return false;
    }
    tasks.remove(pick.applyAsInt(tasks.size())).run();
    return true;
  }

  void runAll() {
    while (runOne()) {
      // Each task may add others.
    }
  }

  void advance(long millis) {
    long end = now + MILLISECONDS.toNanos(millis);
    for (runAll(); fireNextTimer(end); ) {
      runAll();
    }
  }

  /** Moves the clock and fires its timers, and leaves the tasks waiting. */
  void jump(long millis) {
    long end = now + MILLISECONDS.toNanos(millis);
    while (fireNextTimer(end)) {
      // A timer may set another.
    }
  }

  /** Moves the clock while nothing runs, as a long garbage collection does. */
  void pause(long millis) {
    pauseStart = now;
    now += MILLISECONDS.toNanos(millis);
    pauseEnd = now;
  }

  @Override
  public long now() {
    return now;
  }

  @Override
  public long pausedSince(long instant) {
    return StallLog.overlap(pauseStart, pauseEnd, instant);
  }

  @Override
  public Future<?> at(long instant, Runnable task) {
    FutureTask<?> future =
        new FutureTask<Void>(task, null) {
          @Override
          public void run() {
            if (!isCancelled()) {
              task.run(); // What it throws fails the test.
            }
          }
        };
    timers.add(new Timer(instant, order++, future));
    return future;
  }

  @Override
  public Future<?> every(Duration period, Runnable task) {
    CompletableFuture<?> schedule = new CompletableFuture<>();
    repeat(period, task, schedule);
    return schedule;
  }

  @Override
  public void inBackground(Runnable task) {
    tasks.add(task);
  }

  @Override
  public Pool newPool(String label, int maxThreads) {
    return new Pool() {
      @Override
      public void execute(Runnable task) {
        tasks.add(task);
      }

      @Override
      public void keepNoIdleThreads() {}

      @Override
      public void shutdownNow() {}
    };
  }

  @Override
  public void await(Object monitor, BooleanSupplier condition, long deadline) {
    for (runAll(); !condition.getAsBoolean() && deadline - now > 0; ) {
      advance(10);
    }
  }

  /** Several runtimes share this clock, so it outlives each. */
  @Override
  public void close() {}

  private boolean fireNextTimer(long end) {
    if (timers.isEmpty() || timers.peek().instant() > end) {
      now = Math.max(now, end);
      return false;
    }
    Timer next = timers.remove();
    now = Math.max(now, next.instant());
    next.task().run();
    return true;
  }

  private void repeat(Duration period, Runnable task, Future<?> schedule) {
    Future<?> unused =
        at(
            now + period.toNanos(),
            () -> {
              if (!schedule.isCancelled()) {
                task.run();
                repeat(period, task, schedule);
              }
            });
  }
}
