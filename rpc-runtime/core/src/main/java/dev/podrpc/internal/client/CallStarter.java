package dev.podrpc.internal.client;

import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.context.RequestLifetime;
import dev.podrpc.internal.telemetry.Telemetry;
import dev.podrpc.internal.thread.CallbackPool;
import dev.podrpc.internal.thread.Futures;
import dev.podrpc.internal.thread.Scheduler;
import io.micrometer.observation.Observation;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Starts a call that has passed the interceptors, with the executor that suits its form. */
final class CallStarter {
  private final ClientOptions options;
  private final RequestSender sender;
  private final Retries retries;
  private final CallbackPool callbacks;
  private final Scheduler scheduler;
  private final Telemetry telemetry;

  CallStarter(
      ClientOptions options,
      RequestSender sender,
      Retries retries,
      CallbackPool callbacks,
      Scheduler scheduler,
      Telemetry telemetry) {
    this.options = options;
    this.sender = sender;
    this.retries = retries;
    this.callbacks = callbacks;
    this.scheduler = scheduler;
    this.telemetry = telemetry;
  }

  <R extends @Nullable Object> R call(CallSpec<R> spec, CallContext context) {
    BlockingCallExecutor executor = new BlockingCallExecutor();
    CompletableFuture<R> result = new CompletableFuture<>();
    ClientCall<R> call = newCall(spec, context, executor, result);
    call.start(parentOf(context));
    if (!executor.runUntilDone(result)) {
      call.cancel("interrupted");
    }
    return Futures.resultOf(result);
  }

  <R extends @Nullable Object> CompletableFuture<R> callAsync(
      CallSpec<R> spec, CallContext context) {
    AsyncCallExecutor executor =
        new AsyncCallExecutor(callbacks, scheduler, context, telemetry.current());
    CompletableFuture<R> result = new CallFuture<>(executor);
    ClientCall<R> call = newCall(spec, context, executor, result);
    executor.start(() -> call.start(parentOf(context)));
    // If the user completes the future, the permit is given back before their cancel() returns.
    Future<?> unused =
        result.handle(
            (value, failure) -> {
              executor.finish(() -> call.cancel("cancelled"));
              return true;
            });
    return result;
  }

  CompletableFuture<Object> openStream(CallSpec<Object> spec, CallContext context) {
    CompletableFuture<Object> call = callAsync(spec, context);
    RequestLifetime parent = parentOf(context);
    if (parent != null) {
      Future<?> unused =
          call.thenAccept(
              result -> {
                if (result instanceof ReplyStream stream) {
                  stream.follow(parent);
                }
              });
    }
    return call;
  }

  Executor inCallbacks(CallContext context) {
    Observation parent = telemetry.current();
    return task -> callbacks.submit(() -> context.run(() -> parent.scoped(task)));
  }

  private <R extends @Nullable Object> ClientCall<R> newCall(
      CallSpec<R> spec, CallContext context, CallExecutor executor, CompletableFuture<R> result) {
    return new ClientCall<>(
        new CallRequest<>(spec, context, options.propagatedHeaders()),
        sender,
        retries,
        executor,
        result);
  }

  private @Nullable RequestLifetime parentOf(CallContext context) {
    return options.propagatesCancellation() && context.lifetime().passesOnCancellation()
        ? context.lifetime()
        : null;
  }
}
