package dev.podrpc;

import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A call that {@code sendRequest} has taken. Exactly one of its methods must be called. */
interface Pending<R extends @Nullable Object> {
  /**
   * Waits for the call's end, at most until its deadline.
   *
   * @throws CancellationException if the thread is interrupted, whose flag is kept
   */
  Result<R> await();

  /** The call's end as a future, which may be cancelled. {@code recover} may throw. */
  CompletableFuture<R> future(
      Function<RpcException, ? extends CompletionStage<? extends R>> recover);

  /** A call that ended before anything was sent. */
  record Refused<R extends @Nullable Object>(RpcException failure) implements Pending<R> {
    @Override
    public Result<R> await() {
      return Result.failed(failure);
    }

    @Override
    public CompletableFuture<R> future(
        Function<RpcException, ? extends CompletionStage<? extends R>> recover) {
      CompletableFuture<R> future = new CompletableFuture<>();
      complete(future, this::await, recover);
      return future;
    }
  }

  /** Gives {@code future} the result, or what {@code recover} makes of its failure. */
  static <R extends @Nullable Object> void complete(
      CompletableFuture<R> future,
      Supplier<Result<R>> end,
      Function<RpcException, ? extends CompletionStage<? extends R>> recover) {
    try {
      Result<R> result = end.get();
      if (result.failure() == null) {
        future.complete(result.get());
      } else if (!future.isDone()) {
        recover
            .apply(result.failure())
            .whenComplete(
                (value, failure) -> {
                  if (failure == null) {
                    future.complete(value);
                  } else {
                    future.completeExceptionally(failure);
                  }
                });
      }
    } catch (RuntimeException | Error e) {
      future.completeExceptionally(e);
    }
  }
}
