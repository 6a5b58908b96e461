package dev.podrpc.internal.thread;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Takes the results out of futures without the wrappers that the JDK adds. */
public final class Futures {
  private Futures() {}

  /** Waits for a future, and returns its value or throws the very exception that failed it. */
  public static <T extends @Nullable Object> T resultOf(CompletableFuture<T> future) {
    if (future.isCompletedExceptionally()) {
      throw Futures.<RuntimeException>rethrow(future.handle((value, failure) -> failure).join());
    }
    return future.join();
  }

  /** Completes a future with what {@code whenComplete} was given. */
  public static <T extends @Nullable Object> void complete(
      CompletableFuture<T> future, T value, @Nullable Throwable failure) {
    if (failure == null) {
      future.complete(value);
    } else {
      future.completeExceptionally(unwrap(failure));
    }
  }

  /**
   * Tells a listener how a future ends. Returns what cancels the future, after which the listener
   * hears nothing.
   */
  public static <T extends @Nullable Object> Runnable forward(
      CompletableFuture<T> future, Consumer<T> onValue, Consumer<Throwable> onFailure) {
    AtomicBoolean isOver = new AtomicBoolean();
    Future<?> unused =
        future.whenComplete(
            (value, failure) -> {
              if (isOver.getAndSet(true)) {
                return;
              }
              if (failure == null) {
                onValue.accept(value);
              } else {
                onFailure.accept(unwrap(failure));
              }
            });
    return () -> {
      if (!isOver.getAndSet(true)) {
        future.cancel(false);
      }
    };
  }

  /** Returns the exception inside a {@link CompletionException}, or any other as it is. */
  public static Throwable unwrap(Throwable failure) {
    return failure instanceof CompletionException && failure.getCause() != null
        ? failure.getCause()
        : failure;
  }

  /**
   * A checked exception here was thrown undeclared by the user's code, and goes back the same way.
   */
  @SuppressWarnings({"unchecked", "TypeParameterUnusedInFormals"})
  public static <E extends Throwable> E rethrow(Throwable failure) throws E {
    throw (E) failure;
  }
}
