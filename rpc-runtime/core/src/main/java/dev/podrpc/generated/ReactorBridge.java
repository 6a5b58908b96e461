package dev.podrpc.generated;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.context.LazyCall;
import dev.podrpc.internal.thread.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.Supplier;
import reactor.adapter.JdkFlowAdapter;
import reactor.core.publisher.Flux;
import reactor.core.publisher.Mono;
import reactor.util.context.Context;
import reactor.util.context.ContextView;

/** Converts between Reactor's types and the JDK's, for contracts that use Reactor. */
@SuppressWarnings("exports") // Only a module that requires Reactor itself has a use for this.
public final class ReactorBridge {
  private ReactorBridge() {}

  /** Makes the call for each subscriber. A null result is an empty {@code Mono}. */
  public static <T> Mono<T> fromFuture(Supplier<CompletableFuture<T>> call) {
    LazyCall<CompletableFuture<T>> lazy = new LazyCall<>(call);
    return Mono.create(
        sink -> {
          CompletableFuture<T> future = make(lazy, sink.contextView());
          sink.onCancel(Futures.forward(future, sink::success, sink::error)::run);
        });
  }

  /** Subscribes now. Cancelling the future cancels the subscription. */
  public static <T> CompletableFuture<T> toFuture(Mono<T> result) {
    return requireNonNull(result, "the Mono is null").contextWrite(here()).toFuture();
  }

  /** Makes the call for each subscriber. */
  public static <T> Flux<T> fromPublisher(Supplier<Flow.Publisher<T>> call) {
    LazyCall<Flow.Publisher<T>> lazy = new LazyCall<>(call);
    return Flux.deferContextual(context -> JdkFlowAdapter.flowPublisherToFlux(make(lazy, context)));
  }

  /** The same items. Calls that are made for them have the context that is current now. */
  public static <T> Flow.Publisher<T> toPublisher(Flux<T> items) {
    return JdkFlowAdapter.publisherToFlowPublisher(
        requireNonNull(items, "the Flux is null").contextWrite(here()));
  }

  private static <T> T make(LazyCall<T> call, ContextView subscriber) {
    return call.make(subscriber.getOrDefault(LazyCall.KEY, null));
  }

  private static ContextView here() {
    return Context.of(LazyCall.KEY, CallContext.current());
  }
}
