package dev.podrpc.generated;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Flow;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a generated client delegates to. It is immutable and thread-safe. Arguments are the method's
 * own, in their order.
 *
 * @param <E> the failure that a fallback is given
 */
public interface Stub<E extends RuntimeException> {
  /** Calls and waits. A fallback declines by throwing the failure that it was given. */
  <R extends @Nullable Object> R call(
      Operation<R> operation, Function<E, R> fallback, @Nullable Object... arguments);

  /** As {@link #call}, for a {@code void} method. */
  void callVoid(Operation<?> operation, Consumer<E> fallback, @Nullable Object... arguments);

  /** As {@link #call}, for a method that returns a future. Every failure fails the future. */
  <R extends @Nullable Object> CompletableFuture<R> callAsync(
      Operation<R> operation,
      Function<E, ? extends CompletionStage<? extends R>> fallback,
      @Nullable Object... arguments);

  /**
   * Starts a call of a method that returns a {@link Stream}. It has a default so that a 0.1.0
   * implementation still compiles.
   */
  default <R extends @Nullable Object> Stream<R> callStream(
      Operation<R> operation,
      Function<E, ? extends Stream<? extends R>> fallback,
      @Nullable Object... arguments) {
    throw new UnsupportedOperationException(getClass().getName() + " has no streams");
  }

  /**
   * As {@link #callStream}, for a {@link Flow.Publisher}. Each subscriber makes a call of its own.
   */
  default <R extends @Nullable Object> Flow.Publisher<R> callPublisher(
      Operation<R> operation,
      Function<E, ? extends Flow.Publisher<? extends R>> fallback,
      @Nullable Object... arguments) {
    throw new UnsupportedOperationException(getClass().getName() + " has no streams");
  }

  /** Hands the broker a request that falls due after the delay given to {@link #after}. */
  void send(Operation<?> operation, @Nullable Object... arguments);

  /** Publishes an event, and waits until the broker has confirmed it. */
  default void publish(Operation<?> operation, @Nullable Object... arguments) {
    throw new UnsupportedOperationException(getClass().getName() + " has no events");
  }

  /** As {@link #publish}, for a method that returns a future. Every failure fails the future. */
  default <R extends @Nullable Object> CompletableFuture<R> publishAsync(
      Operation<R> operation, @Nullable Object... arguments) {
    throw new UnsupportedOperationException(getClass().getName() + " has no events");
  }

  /** Throws unless that pod answers. */
  void ping(String hostId);

  /** A view whose calls all have this timeout. */
  Stub<E> withTimeout(Duration timeout);

  /** A view whose {@link #send} has this delay. */
  Stub<E> after(Duration delay);
}
