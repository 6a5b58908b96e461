package dev.podrpc.internal.client;

import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.thread.CallbackPool;
import dev.podrpc.internal.thread.Scheduler;
import io.micrometer.observation.Observation;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the steps of an asynchronous call on the callback pool. The last step completes the user's
 * future, and so runs the user's callbacks.
 *
 * <p>Other calls' callbacks may be blocking the whole pool. This call must still end, so its steps
 * then go to a reserve if a callback made it and is still running, or once its timer has fired. A
 * thread that waits on its {@link CallFuture} runs them too.
 */
final class AsyncCallExecutor implements CallExecutor, Runnable {
  private static final Logger log = LoggerFactory.getLogger(AsyncCallExecutor.class);
  private static final ThreadLocal<@Nullable AsyncCallExecutor> RUNNING = new ThreadLocal<>();

  /**
   * Where a call was made. Its steps, and so the user's callbacks, run in the same context and
   * trace.
   *
   * @param callback the call whose callback made this one, and may be waiting for it
   */
  private record Origin(
      CallContext context, Observation parent, @Nullable AsyncCallExecutor callback) {}

  private final CallbackPool pool;
  private final Scheduler scheduler;
  private volatile @Nullable Origin origin;
  private volatile @Nullable Future<?> timer;
  private volatile boolean overdue;
  private volatile boolean hadToWait;

  // Changed only under the lock of "this".
  private final Queue<Runnable> steps = new ArrayDeque<>(2);
  private volatile boolean running;

  AsyncCallExecutor(
      CallbackPool pool, Scheduler scheduler, CallContext context, Observation parent) {
    this.pool = pool;
    this.scheduler = scheduler;
    AsyncCallExecutor current = RUNNING.get();
    // With thenCompose, the callback that waits is further out than the one that makes the call.
    AsyncCallExecutor outer = current == null ? null : current.waitingCallback();
    origin = new Origin(context, parent, outer != null ? outer : current);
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
    findThread();
  }

  @Override
  public void execute(Runnable step) {
    if (add(step)) {
      findThread();
    }
  }

  /**
   * Runs the call's last step on this thread, unless another thread is running steps. Then it lets
   * go of the origin, which a future that the user keeps must not keep alive.
   */
  void finish(Runnable last) {
    add(
        () -> {
          last.run();
          origin = null;
          if (hadToWait) {
            pool.remove(this);
          }
        });
    run();
  }

  @Override
  public void setTimer(long instant, Runnable step) {
    clearTimer();
    timer =
        scheduler.at(
            instant,
            () -> {
              overdue = true;
              execute(step);
            });
  }

  @Override
  public void clearTimer() {
    Future<?> current = timer;
    if (current != null) {
      current.cancel(false);
      timer = null;
    }
  }

  boolean isFinished() {
    return origin == null;
  }

  /** Runs the waiting steps on this thread, if the pool has no thread for them. */
  void runIfStalled() {
    if (pool.isFull()) {
      run();
    }
  }

  /** Runs the waiting steps on this thread, unless another thread is running them. */
  @Override
  public void run() {
    Origin from = origin;
    if (from == null || !claim()) {
      return;
    }
    AsyncCallExecutor outer = RUNNING.get();
    RUNNING.set(this);
    try {
      from.context().run(() -> runSteps(from.parent()));
    } finally {
      RUNNING.set(outer);
    }
  }

  private void runSteps(Observation parent) {
    Observation.Scope scope = Observation.Scope.NOOP;
    try {
      scope = parent.openScope();
    } catch (Throwable thrown) {
      log.warn("An observation handler failed, so a callback runs outside its trace", thrown);
    }
    for (Runnable step = next(); step != null; step = next()) {
      step.run();
    }
    scope.close();
  }

  private void findThread() {
    if (!pool.submit(this)) {
      hadToWait = true;
      if (waitingCallback() != null) {
        pool.submitNested(this);
      }
      if (overdue) {
        pool.submitOverdue(this);
      }
      if (isFinished()) {
        pool.remove(this);
      }
    }
  }

  private @Nullable AsyncCallExecutor waitingCallback() {
    Origin from = origin;
    AsyncCallExecutor callback = from == null ? null : from.callback();
    return callback != null && callback.running ? callback : null;
  }

  /** Returns true if no thread is running steps, so that one has to be found. */
  private synchronized boolean add(Runnable step) {
    steps.add(step);
    return !running;
  }

  private synchronized boolean claim() {
    if (running || steps.isEmpty()) {
      return false;
    }
    running = true;
    return true;
  }

  private synchronized @Nullable Runnable next() {
    Runnable step = steps.poll();
    running = step != null;
    return step;
  }
}
