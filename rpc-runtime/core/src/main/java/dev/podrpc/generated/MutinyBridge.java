package dev.podrpc.generated;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.context.LazyCall;
import dev.podrpc.internal.thread.Futures;
import io.smallrye.mutiny.Context;
import io.smallrye.mutiny.Multi;
import io.smallrye.mutiny.Uni;
import io.smallrye.mutiny.subscription.ContextSupport;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow;
import java.util.function.Supplier;

/** Converts between Mutiny's types and the JDK's, for contracts that use Mutiny. */
@SuppressWarnings("exports") // Only a module that requires Mutiny itself has a use for this.
public final class MutinyBridge {
  private MutinyBridge() {}

  /** Makes the call for each subscriber. */
  public static <T> Uni<T> fromFuture(Supplier<CompletableFuture<T>> call) {
    LazyCall<CompletableFuture<T>> lazy = new LazyCall<>(call);
    return Uni.createFrom()
        .emitter(
            emitter ->
                emitter.onTermination(
                    Futures.forward(
                        make(lazy, emitter.context()), emitter::complete, emitter::fail)));
  }

  /** Subscribes now. Cancelling the future cancels the subscription. */
  public static <T> CompletableFuture<T> toFuture(Uni<T> result) {
    return requireNonNull(result, "the Uni is null").subscribeAsCompletionStage(here());
  }

  /** Makes the call for each subscriber. */
  public static <T> Multi<T> fromPublisher(Supplier<Flow.Publisher<T>> call) {
    LazyCall<Flow.Publisher<T>> lazy = new LazyCall<>(call);
    return Multi.createFrom().context(context -> Multi.createFrom().publisher(make(lazy, context)));
  }

  /** The same items. Calls that are made for them have the context that is current now. */
  public static <T> Flow.Publisher<T> toPublisher(Multi<T> items) {
    requireNonNull(items, "the Multi is null");
    Context context = here();
    return subscriber -> items.subscribe(new WithContext<T>(requireNonNull(subscriber), context));
  }

  private static <T> T make(LazyCall<T> call, Context subscriber) {
    return call.make(subscriber.<Object>getOrElse(LazyCall.KEY, () -> "none"));
  }

  private static Context here() {
    return Context.of(LazyCall.KEY, CallContext.current());
  }

  /** Mutiny takes a pipeline's context from its last subscriber. */
  private record WithContext<T>(Flow.Subscriber<? super T> to, Context context)
      implements Flow.Subscriber<T>, ContextSupport {
    @Override
    public void onSubscribe(Flow.Subscription subscription) {
      to.onSubscribe(subscription);
    }

    @Override
    public void onNext(T item) {
      to.onNext(item);
    }

    @Override
    public void onError(Throwable failure) {
      to.onError(failure);
    }

    @Override
    public void onComplete() {
      to.onComplete();
    }
  }
}
