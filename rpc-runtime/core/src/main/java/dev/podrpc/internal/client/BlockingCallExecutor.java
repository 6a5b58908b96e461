package dev.podrpc.internal.client;

import dev.podrpc.internal.thread.Scheduler;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;

/**
 * Runs the tasks of a blocking call on the caller's own thread, which would otherwise only wait.
 */
final class BlockingCallExecutor implements CallExecutor {
  private record Timed(long instant, Runnable task) {}

  private final Thread caller = Thread.currentThread();
  private final Scheduler scheduler;
  private final Queue<Runnable> tasks = new ConcurrentLinkedQueue<>();

  // A call has a timer for each attempt in flight, and one for the next.
  private final Queue<Timed> timers =
      new PriorityQueue<>(2, (a, b) -> Long.signum(a.instant() - b.instant()));

  BlockingCallExecutor(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  @Override
  public void execute(Runnable task) {
    tasks.add(task);
    LockSupport.unpark(caller);
  }

  @Override
  public CallStep.Running schedule(long instant, Runnable task) {
    Timed timer = new Timed(instant, task);
    timers.add(timer);
    return () -> timers.remove(timer);
  }

  /** Runs tasks until the call is done. Returns false if the thread is interrupted first. */
  boolean runUntilDone(Future<?> call) {
    while (!call.isDone()) {
      Runnable task = tasks.poll();
      if (task != null) {
        task.run();
      } else if (caller.isInterrupted()) {
        return false;
      } else {
        waitOrRunTimer();
      }
    }
    return true;
  }

  private void waitOrRunTimer() {
    Timed first = timers.peek();
    long wait = first == null ? Long.MAX_VALUE : first.instant() - scheduler.now();
    if (wait > 0) {
      LockSupport.parkNanos(this, wait);
    } else {
      timers.remove().task().run();
    }
  }
}
