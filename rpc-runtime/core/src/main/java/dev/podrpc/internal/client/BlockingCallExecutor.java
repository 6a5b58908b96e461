package dev.podrpc.internal.client;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Runs the steps of a blocking call on the caller's own thread, which would otherwise only wait.
 */
final class BlockingCallExecutor implements CallExecutor {
  private final Thread caller = Thread.currentThread();
  private final Queue<Runnable> steps = new ConcurrentLinkedQueue<>();
  private @Nullable Runnable timer;
  private long timerAt;

  @Override
  public void execute(Runnable step) {
    steps.add(step);
    LockSupport.unpark(caller);
  }

  @Override
  public void setTimer(long instant, Runnable step) {
    timerAt = instant;
    timer = step;
  }

  @Override
  public void clearTimer() {
    timer = null;
  }

  /** Runs steps until the call is done. Returns false if the thread is interrupted first. */
  boolean runUntilDone(Future<?> call) {
    while (!call.isDone()) {
      Runnable step = steps.poll();
      if (step != null) {
        step.run();
      } else if (caller.isInterrupted()) {
        return false;
      } else {
        waitOrRunTimer();
      }
    }
    return true;
  }

  private void waitOrRunTimer() {
    Runnable due = timer;
    long wait = timerAt - System.nanoTime();
    if (due == null) {
      LockSupport.park(this);
    } else if (wait > 0) {
      LockSupport.parkNanos(this, wait);
    } else {
      timer = null;
      due.run();
    }
  }
}
