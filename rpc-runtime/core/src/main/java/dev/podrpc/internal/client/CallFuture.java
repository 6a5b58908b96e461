package dev.podrpc.internal.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * The future of an asynchronous call, and of each stage that is chained to it. If the callback pool
 * is full, a thread that waits on this future finishes the call itself. Without that, callbacks
 * that wait for calls of their own could fill the pool and never return.
 */
final class CallFuture<T extends @Nullable Object> extends CompletableFuture<T> {
  private final AsyncCallExecutor executor;
  private volatile @Nullable CompletableFuture<?> doneOrStalled;

  CallFuture(AsyncCallExecutor executor) {
    this.executor = executor;
  }

  @Override
  public <U extends @Nullable Object> CompletableFuture<U> newIncompleteFuture() {
    return new CallFuture<>(executor);
  }

  @Override
  public T join() {
    if (!isDone()) {
      doneOrStalled().join();
      helpIfNeeded();
    }
    return super.join();
  }

  @Override
  public T get() throws InterruptedException, ExecutionException {
    if (!isDone()) {
      doneOrStalled().get();
      helpIfNeeded();
    }
    return super.get();
  }

  @Override
  public T get(long timeout, TimeUnit unit)
      throws InterruptedException, ExecutionException, TimeoutException {
    long start = System.nanoTime();
    if (!isDone()) {
      doneOrStalled().get(timeout, unit);
      helpIfNeeded();
    }
    return super.get(Math.max(0, unit.toNanos(timeout)) - (System.nanoTime() - start), NANOSECONDS);
  }

  /** It is made once, so that a caller who polls this future does not add to it each time. */
  private CompletableFuture<?> doneOrStalled() {
    CompletableFuture<?> either = doneOrStalled;
    if (either == null) {
      either = anyOf(this, executor.stalled()).handle((value, failure) -> true);
      doneOrStalled = either;
    }
    return either;
  }

  private void helpIfNeeded() {
    if (!isDone()) {
      executor.runSteps();
    }
  }
}
