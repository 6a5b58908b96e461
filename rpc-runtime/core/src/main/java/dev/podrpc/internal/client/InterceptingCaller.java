package dev.podrpc.internal.client;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.context.Interceptors;
import dev.podrpc.internal.flow.BlockingReader;
import dev.podrpc.internal.flow.ItemSource;
import dev.podrpc.internal.flow.ItemSubscription;
import dev.podrpc.internal.thread.Futures;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Where every call begins. It runs the user's interceptors around each form of call. They are not a
 * {@link CallStep}, since they see the result in the form that the user's method has. What an
 * interceptor adds to the context is for its one call. The call's fallback, callbacks and
 * subscriber run in the context in which it was made.
 */
public final class InterceptingCaller {
  private final Interceptors interceptors;
  private final CallLauncher launcher;

  InterceptingCaller(Interceptors interceptors, CallLauncher launcher) {
    this.interceptors = interceptors;
    this.launcher = launcher;
  }

  /**
   * Makes a call, and waits for its result until its deadline.
   *
   * @throws CancellationException if the thread is interrupted, whose flag stays set
   */
  public <R extends @Nullable Object> R call(Invocation<R> invocation) {
    try {
      return interceptAndWait(invocation, context -> launcher.call(invocation, context));
    } finally {
      invocation.source().close();
    }
  }

  /** Makes a call without waiting. Cancelling the future ends the call. */
  public <R extends @Nullable Object> CompletableFuture<R> callAsync(Invocation<R> invocation) {
    CompletableFuture<R> result = interceptAsync(invocation);
    invocation.source().closeAfter(result);
    return result;
  }

  private <R extends @Nullable Object> CompletableFuture<R> interceptAsync(
      Invocation<R> invocation) {
    if (!isIntercepted(invocation)) {
      return launcher.callAsync(invocation, CallContext.current().forNewCall());
    }
    // An interceptor can proceed late, or twice. Cancelling its result must reach each of those
    // calls.
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    CompletableFuture<R> result =
        intercept(
            invocation,
            context -> {
              if (over.isDone()) {
                throw new CancellationException(
                    invocation.method.name().full() + " has ended already");
              }
              CompletableFuture<R> call = launcher.callAsync(invocation, context);
              Future<?> unused = over.thenRun(() -> call.cancel(false));
              return call;
            });
    Future<?> unused = result.handle((value, failure) -> over.complete(true));
    return result;
  }

  /** Starts a call whose items are read as a blocking stream. It does not wait for the first. */
  public <T extends @Nullable Object> Stream<T> stream(Invocation<ItemSource<T>> invocation) {
    // An interceptor can open a stream and then fail, or return another.
    Queue<Stream<T>> opened = new ConcurrentLinkedQueue<>();
    AtomicReference<@Nullable CompletableFuture<?>> latest = new AtomicReference<>();
    Runnable closeAll =
        () -> {
          opened.forEach(Stream::close);
          invocation.source().close();
        };
    try {
      Stream<T> items =
          interceptAndWait(
              invocation,
              context -> {
                CompletableFuture<ItemSource<T>> opening = launcher.callAsync(invocation, context);
                latest.set(opening);
                Stream<T> stream = BlockingReader.of(opening, invocation.method.name().full());
                opened.add(stream);
                return stream;
              });
      invocation.source().closeIfFails(latest.get());
      return items.onClose(closeAll);
    } catch (Throwable thrown) {
      closeAll.run();
      throw thrown;
    }
  }

  /**
   * Returns a publisher that makes the call for each subscriber, in the context that is current
   * now. It never throws.
   */
  public <T> Flow.Publisher<T> publisher(
      Supplier<Invocation<ItemSource<T>>> describe, InputSource source) {
    CallContext made = CallContext.current();
    return subscriber -> {
      requireNonNull(subscriber, "subscriber");
      made.run(
          () -> {
            Future<?> unused =
                interceptPublisher(describe, made)
                    .exceptionally(
                        failure ->
                            publisherOf(
                                made, source, () -> CompletableFuture.failedFuture(failure)))
                    .thenAccept(items -> items.subscribe(subscriber));
          });
    };
  }

  private <T> CompletableFuture<Flow.Publisher<T>> interceptPublisher(
      Supplier<Invocation<ItemSource<T>>> describe, CallContext made) {
    try {
      Invocation<ItemSource<T>> invocation = describe.get();
      // An interceptor can subscribe twice or never, so the source lasts as long as its publisher.
      boolean closesOutside = isIntercepted(invocation) && invocation.source().needsClosing();
      InputSource inner = closesOutside ? InputSource.NONE : invocation.source();
      CompletableFuture<Flow.Publisher<T>> items =
          intercept(
              invocation,
              context ->
                  CompletableFuture.completedFuture(
                      publisherOf(
                          made,
                          inner,
                          () -> made.get(() -> launcher.callAsync(invocation, context)))));
      return closesOutside
          ? CompletableFuture.completedFuture(
              publisherOf(made, invocation.source(), () -> items.thenApply(ItemSource::<T>of)))
          : items;
    } catch (Throwable thrown) { // A bad argument.
      return CompletableFuture.failedFuture(thrown);
    }
  }

  private <T> Flow.Publisher<T> publisherOf(
      CallContext context, InputSource source, Supplier<CompletableFuture<ItemSource<T>>> open) {
    return subscriber ->
        ItemSubscription.subscribe(subscriber, launcher.inCallbacks(context), open, source::close);
  }

  /** Runs the interceptors around a call that gives its result on this thread. */
  private <R extends @Nullable Object> R interceptAndWait(
      Invocation<?> invocation, Function<CallContext, R> call) {
    if (!isIntercepted(invocation)) {
      return call.apply(CallContext.current().forNewCall());
    }
    CompletableFuture<R> result =
        intercept(invocation, context -> CompletableFuture.completedFuture(call.apply(context)));
    BlockingCallExecutor waiter = new BlockingCallExecutor(launcher.shared().scheduler());
    if (!result.isDone()) {
      Future<?> unused = result.whenComplete((value, failure) -> waiter.execute(() -> {}));
    }
    if (!waiter.runUntilDone(result)) {
      throw new CancellationException(invocation + ": interrupted");
    }
    return Futures.resultOf(result);
  }

  private boolean isIntercepted(Invocation<?> invocation) {
    return !interceptors.isEmpty() && invocation.arguments != null;
  }

  @SuppressWarnings("unchecked") // An interceptor that replaces a result must keep its type.
  private <R extends @Nullable Object> CompletableFuture<R> intercept(
      Invocation<?> invocation, Interceptors.Next call) {
    CallContext origin = CallContext.current();
    return (CompletableFuture<R>)
        interceptors.run(
            invocation.method.name().full(),
            () -> requireNonNull(invocation.arguments),
            origin.forNewCall(),
            changed -> changed.confinedToCallOf(origin),
            context -> origin.get(() -> call.invoke(context)));
  }
}
