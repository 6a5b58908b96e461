package dev.podrpc.internal.client;

import java.util.concurrent.Executor;

/**
 * Runs the steps of one call, one at a time, so that a call's state needs no locks. This is the
 * only difference between a blocking call and an asynchronous one: see {@link BlockingCallExecutor}
 * and {@link AsyncCallExecutor}.
 */
interface CallExecutor extends Executor {
  /** Adds a step. Any thread may call this, and it never waits. */
  @Override
  void execute(Runnable step);

  /** Runs a step at a {@link System#nanoTime} instant, in place of any earlier timer. */
  void setTimer(long instant, Runnable step);

  void clearTimer();
}
