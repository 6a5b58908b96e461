package dev.podrpc.internal.server;

import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.thread.Threads;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The user's actions for when the runtime begins to drain. Each runs once, on a thread of its own.
 */
final class DrainActions {
  private static final Logger log = LoggerFactory.getLogger(DrainActions.class);

  private final Scheduler scheduler;
  private final Executor threads;
  private final CompletableFuture<Boolean> begun = new CompletableFuture<>();
  private final AtomicInteger unfinished = new AtomicInteger();

  DrainActions(Scheduler scheduler, Executor threads) {
    this.scheduler = scheduler;
    this.threads = threads;
  }

  /** It runs now if the drain has begun. */
  void add(Runnable action) {
    unfinished.incrementAndGet();
    Future<?> unused = begun.thenRun(() -> threads.execute(() -> run(action)));
  }

  boolean isDone() {
    return unfinished.get() == 0;
  }

  /** Starts the actions if they have not started, and waits for them until the deadline. */
  void runUntil(long deadline) {
    begun.complete(true);
    scheduler.await(this, this::isDone, deadline);
    if (!isDone()) {
      log.warn("An action of onDrain has not finished in time (closeTimeout)");
    }
  }

  private void run(Runnable action) {
    try {
      action.run();
    } catch (Throwable thrown) {
      log.error("An action of onDrain failed", thrown);
    } finally {
      unfinished.decrementAndGet();
      Threads.signal(this);
    }
  }
}
