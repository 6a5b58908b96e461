package dev.podrpc.internal.client;

import java.util.concurrent.Executor;

/**
 * Runs the tasks of one call, one at a time, so that a call's state needs no locks. This is the
 * only difference between a blocking call and an asynchronous one: see {@link BlockingCallExecutor}
 * and {@link AsyncCallExecutor}.
 */
interface CallExecutor extends Executor {
  /** Adds a task. Any thread may call this, and it never waits. */
  @Override
  void execute(Runnable task);

  /** Runs a task at an instant. Only the call's own tasks may call this, or cancel the result. */
  CallStep.Running schedule(long instant, Runnable task);
}
