package dev.podrpc.internal.health;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.thread.Threads;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Runs each health check at an interval. Each has its own thread, in case it hangs. */
public final class HealthChecks implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(HealthChecks.class);
  private static final int MAX_CHECKS = 100;

  private final Scheduler scheduler;
  private final Duration interval;
  private final Duration timeout;
  private final Runnable changed;
  private final Map<String, Check> byName = new ConcurrentSkipListMap<>();
  private volatile boolean closed;

  /** {@code changed} is told when a check starts or stops passing, and must not block. */
  public HealthChecks(Scheduler scheduler, HealthOptions options, Runnable changed) {
    this.scheduler = scheduler;
    this.interval = options.interval();
    this.timeout = options.timeout();
    this.changed = changed;
  }

  /** Adds a check and waits for its first result, so that it never counts before it has run. */
  public synchronized void add(String name, Callable<Boolean> body) {
    if (closed) {
      throw new IllegalStateException("the runtime is closed");
    }
    if (byName.containsKey(name) || byName.size() == MAX_CHECKS) {
      throw new IllegalArgumentException(
          "cannot add the health check \""
              + name
              + "\": names must differ, and "
              + MAX_CHECKS
              + " checks are the most");
    }
    Check check = new Check(name, body);
    CompletableFuture<Boolean> first = new CompletableFuture<>();
    check.start(first);
    // The timer ends the wait, unless the runtime closes at this moment.
    first.completeOnTimeout(false, timeout.plusSeconds(1).toNanos(), NANOSECONDS).join();
    byName.put(name, check);
    check.schedule = scheduler.every(interval, () -> check.start(new CompletableFuture<>()));
    changed.run();
  }

  public boolean allPass() {
    return byName.values().stream().allMatch(check -> check.passing);
  }

  public Map<String, Boolean> results() {
    Map<String, Boolean> results = new LinkedHashMap<>();
    byName.forEach((name, check) -> results.put(name, check.passing));
    return results;
  }

  @Override
  public void close() {
    closed = true;
    byName.values().forEach(Check::stop);
  }

  private final class Check {
    private final String name;
    private final Callable<Boolean> body;
    private final ThreadPoolExecutor thread = Threads.single("health", 1);
    private volatile boolean running;
    private volatile boolean passing;
    private volatile @Nullable Thread runner;
    private boolean reported;
    private volatile @Nullable Future<?> schedule;

    Check(String name, Callable<Boolean> body) {
      this.name = name;
      this.body = body;
    }

    /** A run that still hangs keeps its thread, and the check stays failed until it returns. */
    void start(CompletableFuture<Boolean> result) {
      if (running) {
        return;
      }
      running = true;

      thread.execute(() -> run(result));
      Future<?> unused = scheduler.at(scheduler.now() + timeout.toNanos(), () -> timeOut(result));
    }

    void stop() {
      Future<?> current = schedule;
      if (current != null) {
        current.cancel(false);
      }
      thread.shutdownNow();
    }

    private synchronized void timeOut(CompletableFuture<Boolean> result) {
      if (report(result, false, "it did not answer within " + timeout) && runner != null) {
        runner.interrupt();
      }
    }

    private void run(CompletableFuture<Boolean> result) {
      runner = Thread.currentThread();
      try {
        report(result, body.call(), "it returned false");
      } catch (Throwable e) {
        report(result, false, e.toString());
      } finally {
        running = false;
      }
    }

    private synchronized boolean report(
        CompletableFuture<Boolean> result, boolean passed, String failure) {
      if (result.isDone()) {
        return false;
      }
      if (passed != passing || !reported) {
        log.atLevel(passed ? Level.INFO : Level.WARN)
            .log("The health check \"{}\" {}", name, passed ? "passes" : "fails: " + failure);
        passing = passed;
        reported = true;
        changed.run();
      }
      return result.complete(passed);
    }
  }
}
