package dev.podrpc.internal.client;

import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.thread.CallbackPool;
import dev.podrpc.internal.thread.Scheduler;
import io.micrometer.observation.Observation;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Runs the steps of an asynchronous call on the callback pool. The last step completes the user's
 * future, and so runs the user's callbacks.
 *
 * <p>Other calls' callbacks may be blocking the whole pool. This call must still end on time, so
 * its steps can also be run by the pool's reserve at the deadline, and by a thread that waits for
 * the call's future.
 */
final class AsyncCallExecutor implements CallExecutor {
  private final CallbackPool pool;
  private final Scheduler scheduler;
  private final CallContext context;
  private final Observation parent;
  private final CompletableFuture<Boolean> stalled = new CompletableFuture<>();
  private volatile @Nullable Future<?> timer;

  // Guarded by "this".
  private final Queue<Runnable> steps = new ArrayDeque<>(2);
  private boolean running;

  /** Steps, and so the user's callbacks, run in the context and the trace that made the call. */
  AsyncCallExecutor(
      CallbackPool pool, Scheduler scheduler, CallContext context, Observation parent) {
    this.pool = pool;
    this.scheduler = scheduler;
    this.context = context;
    this.parent = parent;
  }

  /** Runs the call's first step on the caller's thread. */
  void start(Runnable first) {
    synchronized (this) {
      running = true;
    }
    first.run();
    synchronized (this) {
      running = false;
      if (steps.isEmpty()) {
        return;
      }
    }
    askPool();
  }

  @Override
  public void execute(Runnable step) {
    if (add(step)) {
      askPool();
    }
  }

  /** Adds a step and runs it on this thread, unless another thread is running steps already. */
  void executeHere(Runnable step) {
    add(step);
    runSteps();
  }

  @Override
  public void setTimer(long instant, Runnable step) {
    clearTimer();
    timer =
        scheduler.at(
            instant,
            () -> {
              if (add(step) && !askPool()) {
                pool.submitOverdue(this::runSteps);
              }
            });
  }

  @Override
  public void clearTimer() {
    Future<?> current = timer;
    if (current != null) {
      current.cancel(false);
    }
  }

  /** Completes when a step is waiting because every thread of the pool is busy. */
  CompletableFuture<?> stalled() {
    return stalled;
  }

  /** Runs the waiting steps on this thread, unless another thread is running them. */
  void runSteps() {
    Runnable first = next(false);
    if (first != null) {
      context.run(() -> parent.scoped(() -> runFrom(first)));
    }
  }

  private void runFrom(Runnable first) {
    for (Runnable step = first; step != null; step = next(true)) {
      step.run();
    }
  }

  /** Returns false if the pool has no free thread. */
  private boolean askPool() {
    boolean hasThread = pool.submit(this::runSteps);
    if (!hasThread) {
      stalled.complete(true);
    }
    return hasThread;
  }

  /** Returns true if no thread is running steps, so that one has to be found. */
  private synchronized boolean add(Runnable step) {
    steps.add(step);
    return !running;
  }

  private synchronized @Nullable Runnable next(boolean isRunner) {
    if (running && !isRunner) {
      return null;
    }
    Runnable step = steps.poll();
    running = step != null;
    return step;
  }
}
