package dev.podrpc.kotlin;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.context.LazyCall;
import dev.podrpc.internal.thread.Futures;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Flow.Publisher;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import kotlin.Unit;
import kotlin.coroutines.Continuation;
import kotlinx.coroutines.BuildersKt;
import kotlinx.coroutines.CoroutineStart;
import kotlinx.coroutines.Deferred;
import kotlinx.coroutines.GlobalScope;
import kotlinx.coroutines.flow.Flow;
import kotlinx.coroutines.future.FutureKt;
import kotlinx.coroutines.jdk9.ReactiveFlowKt;
import org.jspecify.annotations.Nullable;

/** Converts between Kotlin's coroutines and the JDK's types. Only generated code uses it. */
public final class KotlinBridge {
  private KotlinBridge() {}

  /** Suspends until a call has ended. Cancelling the coroutine cancels the call. */
  public static <T extends @Nullable Object> @Nullable Object await(
      CompletableFuture<T> call, Continuation<? super T> caller) {
    return FutureKt.await(call, caller);
  }

  /** As {@link #await}, for a function that has no result. */
  public static @Nullable Object awaitUnit(
      CompletableFuture<?> call, Continuation<? super Unit> caller) {
    // Unlike thenApply, this passes a cancellation back.
    CompletableFuture<Unit> done = new CompletableFuture<>();
    Runnable cancel =
        Futures.forward(call, nothing -> done.complete(Unit.INSTANCE), done::completeExceptionally);
    Future<?> unused = done.whenComplete((value, failure) -> cancel.run());
    return await(done, caller);
  }

  /**
   * Runs a suspend function in the current context. It starts on this thread, and goes on in the
   * default dispatcher. Cancelling the future cancels its coroutine. The future ends only when that
   * has stopped, so the pod's limits count it until then.
   */
  @SuppressWarnings({"unchecked", "NullAway"}) // The contract says that the result is a T.
  public static <T extends @Nullable Object> CompletableFuture<T> launch(
      Function<Continuation<? super Object>, @Nullable Object> function) {
    Deferred<Object> coroutine =
        BuildersKt.<Object>async(
            GlobalScope.INSTANCE,
            new RpcCoroutineContext(),
            CoroutineStart.UNDISPATCHED,
            (scope, continuation) -> function.apply(continuation));
    CompletableFuture<T> result =
        new CompletableFuture<>() {
          @Override
          public boolean cancel(boolean mayInterrupt) {
            coroutine.cancel((CancellationException) null);
            return isCancelled();
          }
        };
    coroutine.invokeOnCompletion(
        failure -> {
          Object value = failure == null ? coroutine.getCompleted() : null;
          Futures.complete(result, value instanceof Unit ? null : (T) value, failure);
          return Unit.INSTANCE;
        });
    return result;
  }

  /** Makes the call for each collector. */
  public static <T> Flow<T> fromPublisher(Supplier<Publisher<T>> call) {
    LazyCall<Publisher<T>> lazy = new LazyCall<>(call);
    return ReactiveFlowKt.<T>asFlow(subscriber -> lazy.make(null).subscribe(subscriber));
  }

  /** The same items. The flow is collected in the context that is current now. */
  public static <T> Publisher<T> toPublisher(Flow<? extends T> items) {
    return ReactiveFlowKt.asPublisher(
        requireNonNull(items, "the Flow is null"), new RpcCoroutineContext());
  }
}
