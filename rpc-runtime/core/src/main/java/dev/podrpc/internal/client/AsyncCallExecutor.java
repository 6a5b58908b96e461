package dev.podrpc.internal.client;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.telemetry.Trace;
import dev.podrpc.internal.thread.CallbackPool;
import dev.podrpc.internal.thread.Scheduler;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs the tasks of an asynchronous call on the callback pool. The last task completes the user's
 * future, and so runs the user's callbacks.
 *
 * <p>Other calls' callbacks may be blocking the whole pool. This call must still end, so its tasks
 * then go to a reserve if a callback made it and is still running, or once its timer has fired. A
 * thread that waits on its {@link CallFuture} runs them too.
 */
final class AsyncCallExecutor implements CallExecutor, Runnable {
  private static final Logger log = LoggerFactory.getLogger(AsyncCallExecutor.class);
  private static final ThreadLocal<@Nullable AsyncCallExecutor> RUNNING = new ThreadLocal<>();

  /**
   * Where a call was made. Its tasks, and so the user's callbacks, run in the same context and
   * trace.
   *
   * @param callback the call whose callback made this one, and may be waiting for it
   */
  private record Origin(CallContext context, Trace parent, @Nullable AsyncCallExecutor callback) {}

  private final CallbackPool pool;
  private final Scheduler scheduler;
  private volatile @Nullable Origin origin;

  private volatile boolean overdue;
  private volatile boolean hadToWait;

  @GuardedBy("this")
  private final Queue<Runnable> tasks = new ArrayDeque<>(2);

  // It is changed only under the lock.
  private volatile boolean running;

  AsyncCallExecutor(CallbackPool pool, Scheduler scheduler, CallContext context, Trace parent) {
    this.pool = pool;
    this.scheduler = scheduler;
    AsyncCallExecutor current = RUNNING.get();
    // With thenCompose, the callback that waits is further out than the one that makes the call.
    AsyncCallExecutor outer = current == null ? null : current.waitingCallback();
    origin = new Origin(context, parent, outer != null ? outer : current);
  }

  /** Runs the call's first task on the caller's thread. */
  void start(Runnable first) {
    synchronized (this) {
      running = true;
    }
    first.run();
    synchronized (this) {
      running = false;
      if (tasks.isEmpty()) {
        return;
      }
    }
    findThread();
  }

  @Override
  public void execute(Runnable task) {
    if (add(task)) {
      findThread();
    }
  }

  /**
   * Runs the call's last task on this thread, unless another thread is running tasks. Then it lets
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
  public CallStep.Running schedule(long instant, Runnable task) {
    AtomicBoolean isWanted = new AtomicBoolean(true);
    Runnable unlessCancelled =
        () -> {
          if (isWanted.get()) {
            task.run();
          }
        };
    Future<?> timer =
        scheduler.at(
            instant,
            () -> {
              overdue = true;
              execute(unlessCancelled);
            });
    return () -> {
      isWanted.set(false);
      timer.cancel(false);
    };
  }

  boolean isFinished() {
    return origin == null;
  }

  /** Runs the waiting tasks on this thread, if the pool has no thread for them. */
  void runIfStalled() {
    if (pool.isFull()) {
      run();
    }
  }

  /** Runs the waiting tasks on this thread, unless another thread is running them. */
  @Override
  public void run() {
    Origin from = origin;
    if (from == null || !claim()) {
      return;
    }
    AsyncCallExecutor outer = RUNNING.get();
    RUNNING.set(this);
    try {
      from.context().run(() -> runTasks(from.parent()));
    } finally {
      RUNNING.set(outer);
    }
  }

  private void runTasks(Trace parent) {
    Runnable leave = () -> {};
    try {
      leave = parent.enter();
    } catch (Throwable thrown) {
      log.warn("An observation handler failed, so a callback runs outside its trace", thrown);
    }
    for (Runnable task = next(); task != null; task = next()) {
      task.run();
    }
    leave.run();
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

  /** Returns true if no thread is running tasks, so that one has to be found. */
  private synchronized boolean add(Runnable task) {
    tasks.add(task);
    return !running;
  }

  private synchronized boolean claim() {
    if (running || tasks.isEmpty()) {
      return false;
    }
    running = true;
    return true;
  }

  private synchronized @Nullable Runnable next() {
    Runnable task = tasks.poll();
    running = task != null;
    return task;
  }
}
