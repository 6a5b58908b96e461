package dev.podrpc.internal.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The future of an asynchronous call, and of each stage that is chained to it. A thread that waits
 * on it wakes from time to time, and finishes the call itself if users' callbacks have filled the
 * pool.
 */
final class CallFuture<T extends @Nullable Object> extends CompletableFuture<T> {
  private static final long FIRST_WAIT_NANOS = MILLISECONDS.toNanos(50);
  private static final long LATER_WAIT_NANOS = MILLISECONDS.toNanos(200);

  private final AsyncCallExecutor executor;

  CallFuture(AsyncCallExecutor executor) {
    this.executor = executor;
  }

  @Override
  public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
    return new CallFuture<>(executor);
  }

  @Override
  public T join() {
    boolean interrupted = false;
    while (needsHelp()) {
      try {
        help(Long.MAX_VALUE);
      } catch (InterruptedException e) {
        interrupted = true;
      }
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    return super.join();
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    help(Long.MAX_VALUE);
    return super.get();
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    return super.get(help(unit.toNanos(timeout)), NANOSECONDS);
  }

  private boolean needsHelp() {
    return !isDone() && !executor.isFinished();
  }

  /**
   * Waits until the call has ended, for at most {@code nanos}. Returns how many of those are left.
   */
  private long help(long nanos) throws InterruptedException {
    long start = System.nanoTime();
    long left = nanos;
    for (long wait = FIRST_WAIT_NANOS; needsHelp() && left > 0; wait = LATER_WAIT_NANOS) {
      try {
        super.get(Math.min(wait, left), NANOSECONDS);
      } catch (TimeoutException e) {
        executor.runIfStalled();
      } catch (ExecutionException | CancellationException e) {
        // The caller reports it, in the form that its own method requires.
      }
      left = nanos - (System.nanoTime() - start);
    }
    return left;
  }
}
