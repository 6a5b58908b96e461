package dev.podrpc.internal.client;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.context.Interceptors;
import dev.podrpc.internal.thread.Futures;
import java.util.Queue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Flow;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where every call begins. It runs the user's interceptors around each form of call. */
public final class Calls {
  private final Interceptors interceptors;
  private final CallStarter starter;

  Calls(Interceptors interceptors, CallStarter starter) {
    this.interceptors = interceptors;
    this.starter = starter;
  }

  /**
   * Makes a call, and waits for its result until its deadline.
   *
   * @throws CancellationException if the thread is interrupted, whose flag stays set
   */
  public <R extends @Nullable Object> R call(CallSpec<R> spec) {
    return intercepted(spec, context -> starter.call(spec, context));
  }

  /** Makes a call without waiting. Cancelling the future ends the call. */
  public <R extends @Nullable Object> CompletableFuture<R> callAsync(CallSpec<R> spec) {
    if (!isIntercepted(spec)) {
      return starter.callAsync(spec, CallContext.current());
    }
    // An interceptor can proceed late, or twice. Cancelling its result must reach each of those
    // calls.
    CompletableFuture<Boolean> over = new CompletableFuture<>();
    CompletableFuture<R> result =
        intercept(
            spec,
            context -> {
              if (over.isDone()) {
                throw new CancellationException(spec.name.full() + " has ended already");
              }
              CompletableFuture<R> call = starter.callAsync(spec, context);
              Future<?> unused = over.thenRun(() -> call.cancel(false));
              return call;
            });
    Future<?> unused = result.handle((value, failure) -> over.complete(true));
    return result;
  }

  /** Starts a call whose items are read as a blocking stream. It does not wait for the first. */
  public <T extends @Nullable Object> Stream<T> stream(CallSpec<Object> spec) {
    // An interceptor can open a stream and then fail, or return another.
    Queue<Stream<T>> opened = new ConcurrentLinkedQueue<>();
    Runnable closeAll = () -> opened.forEach(Stream::close);
    try {
      return intercepted(
              spec,
              context -> {
                Stream<T> stream = StreamReader.of(starter.openStream(spec, context));
                opened.add(stream);
                return stream;
              })
          .onClose(closeAll);
    } catch (Throwable thrown) {
      closeAll.run();
      throw thrown;
    }
  }

  /**
   * Returns a publisher that makes the call for each subscriber, in the context that is current
   * now. It never throws.
   */
  public <T> Flow.Publisher<T> publisher(Supplier<CallSpec<Object>> describe) {
    CallContext made = CallContext.current();
    return subscriber -> {
      requireNonNull(subscriber, "subscriber");
      made.run(
          () -> {
            Future<?> unused =
                this.<T>interceptPublisher(describe)
                    .exceptionally(
                        failure ->
                            each ->
                                StreamSubscription.subscribe(
                                    each,
                                    starter.inCallbacks(made),
                                    () -> CompletableFuture.failedFuture(failure)))
                    .thenAccept(items -> items.subscribe(subscriber));
          });
    };
  }

  /** Runs the interceptors around a call that gives its result on this thread. */
  private <R extends @Nullable Object> R intercepted(
      CallSpec<?> spec, Function<CallContext, R> call) {
    return isIntercepted(spec)
        ? await(
            intercept(spec, context -> CompletableFuture.completedFuture(call.apply(context))),
            spec)
        : call.apply(CallContext.current());
  }

  private <T> CompletableFuture<Flow.Publisher<T>> interceptPublisher(
      Supplier<CallSpec<Object>> describe) {
    try {
      CallSpec<Object> spec = describe.get();
      return intercept(
          spec,
          context ->
              CompletableFuture.<Flow.Publisher<T>>completedFuture(
                  each ->
                      StreamSubscription.subscribe(
                          each,
                          starter.inCallbacks(context),
                          () -> starter.openStream(spec, context))));
    } catch (Throwable thrown) { // A bad argument.
      return CompletableFuture.failedFuture(thrown);
    }
  }

  private boolean isIntercepted(CallSpec<?> spec) {
    return !interceptors.isEmpty() && spec.arguments() != null;
  }

  @SuppressWarnings("unchecked") // An interceptor that replaces a result must keep its type.
  private <R extends @Nullable Object> CompletableFuture<R> intercept(
      CallSpec<?> spec, Interceptors.Target target) {
    return (CompletableFuture<R>)
        interceptors.run(
            spec.name.full(),
            () -> requireNonNull(spec.arguments()),
            CallContext.current(),
            target);
  }

  private static <R extends @Nullable Object> R await(
      CompletableFuture<R> result, CallSpec<?> spec) {
    BlockingCallExecutor waiter = new BlockingCallExecutor();
    if (!result.isDone()) {
      Future<?> unused = result.whenComplete((value, failure) -> waiter.execute(() -> {}));
    }
    if (!waiter.runUntilDone(result)) {
      throw new CancellationException(spec.name.full() + " on " + spec.queue + ": interrupted");
    }
    return Futures.resultOf(result);
  }
}
