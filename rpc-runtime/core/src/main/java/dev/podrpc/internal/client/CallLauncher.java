package dev.podrpc.internal.client;

import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.telemetry.Telemetry;
import dev.podrpc.internal.telemetry.Trace;
import dev.podrpc.internal.thread.CallbackPool;
import dev.podrpc.internal.thread.Futures;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * Takes a call that has passed the interceptors into the chain of steps, on a suitable executor.
 * The call is sent with the context that it is given. Its fallback and its callbacks run in the
 * context that is current.
 */
record CallLauncher(
    ClientCall.Shared shared, CallStep chain, CallbackPool callbacks, Telemetry telemetry) {
  <R extends @Nullable Object> R call(Invocation<R> invocation, CallContext context) {
    BlockingCallExecutor executor = new BlockingCallExecutor(shared.scheduler());
    CompletableFuture<R> result = new CompletableFuture<>();
    ClientCall<R> call = new ClientCall<>(shared, invocation, context, executor, result);
    call.start(chain);
    if (!executor.runUntilDone(result)) {
      call.cancel("interrupted");
    }
    return Futures.resultOf(result);
  }

  <R extends @Nullable Object> CompletableFuture<R> callAsync(
      Invocation<R> invocation, CallContext context) {
    AsyncCallExecutor executor =
        new AsyncCallExecutor(
            callbacks, shared.scheduler(), CallContext.current(), telemetry.current());
    CompletableFuture<R> result = new CallFuture<>(executor);
    ClientCall<R> call = new ClientCall<>(shared, invocation, context, executor, result);
    executor.start(() -> call.start(chain));
    // If the user completes the future, the permit is given back before their cancel() returns.
    Future<?> unused =
        result.handle(
            (value, failure) -> {
              executor.finish(() -> call.cancel("cancelled"));
              return true;
            });
    return result;
  }

  /** Runs tasks on the callback pool, in a context and in the trace that is current now. */
  Executor inCallbacks(CallContext context) {
    Trace parent = telemetry.current();
    return task -> callbacks.submit(() -> context.run(() -> parent.run(task)));
  }
}
