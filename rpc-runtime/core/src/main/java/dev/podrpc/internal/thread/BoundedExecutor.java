package dev.podrpc.internal.thread;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Runs a limited number of tasks at once on another executor's threads. The rest wait here, in
 * order, and whoever submits them must bound their number.
 *
 * <p>Only one worker is being woken at any time, and it wakes the next if tasks are still waiting.
 * A burst of quick tasks therefore runs on a few threads, and tasks that block get one each.
 */
public final class BoundedExecutor<T extends Runnable> {
  private static final Logger log = LoggerFactory.getLogger(BoundedExecutor.class);

  private final int limit;
  private final Executor threads;
  private final Consumer<T> rejected;
  private final boolean reusesWorkers;

  @GuardedBy("this")
  private final Set<T> waiting = new LinkedHashSet<>();

  @GuardedBy("this")
  private final List<T> running = new ArrayList<>();

  @GuardedBy("this")
  private boolean waking;

  /** {@code rejected} is given each task for which {@code threads} could provide no thread. */
  public BoundedExecutor(int limit, Executor threads, Consumer<T> rejected) {
    this(limit, threads, rejected, true);
  }

  /**
   * Without {@code reusesWorkers}, each task is a task of {@code threads}, as an executor of the
   * user's expects.
   */
  public BoundedExecutor(int limit, Executor threads, Consumer<T> rejected, boolean reusesWorkers) {
    this.reusesWorkers = reusesWorkers;
    this.limit = limit;
    this.threads = threads;
    this.rejected = rejected;
  }

  /**
   * Adds a task, unless it is waiting already. Returns false if it must wait for others to finish.
   */
  public boolean submit(T task) {
    boolean hasRoom;
    synchronized (this) {
      waiting.add(task);
      hasRoom = running.size() + waiting.size() <= limit;
    }
    wakeWorker();
    return hasRoom;
  }

  /** Whether as many tasks are running as the limit allows. */
  public synchronized boolean isFull() {
    return running.size() == limit;
  }

  /** Removes a task that has not started. Returns false if it is not waiting. */
  public synchronized boolean remove(T task) {
    return waiting.remove(task);
  }

  /** Removes the waiting tasks that pass a test, and returns them. */
  public synchronized List<T> removeIf(Predicate<T> test) {
    List<T> removed = new ArrayList<>();
    waiting.removeIf(task -> test.test(task) && removed.add(task));
    return removed;
  }

  private void wakeWorker() {
    while (claimWakeUp()) {
      try {
        threads.execute(this::work);
        return;
      } catch (RuntimeException | Error noThread) {
        T task;
        synchronized (this) {
          waking = false;
          task = poll();
        }
        if (task != null) {
          rejected.accept(task);
        }
      }
    }
  }

  private synchronized boolean claimWakeUp() {
    if (waking || waiting.isEmpty() || isFull()) {
      return false;
    }
    waking = true;
    return true;
  }

  private void work() {
    for (T task = next(null); task != null; task = next(task)) {
      runLogged(this::wakeWorker);
      runLogged(task);
      if (!reusesWorkers) {
        synchronized (this) {
          running.remove(task);
        }
        wakeWorker();
        return;
      }
      Thread.interrupted(); // One task's interrupt must not reach the next.
    }
  }

  private synchronized @Nullable T next(@Nullable T finished) {
    if (finished == null) {
      waking = false;
    } else {
      running.remove(finished);
    }
    T task = poll();
    if (task != null) {
      running.add(task);
    }
    return task;
  }

  @GuardedBy("this")
  private @Nullable T poll() {
    Iterator<T> oldest = waiting.iterator();
    if (!oldest.hasNext()) {
      return null;
    }
    T task = oldest.next();
    oldest.remove();
    return task;
  }

  private static void runLogged(Runnable task) {
    try {
      task.run();
    } catch (Throwable e) {
      log.error("A task failed", e);
    }
  }
}
