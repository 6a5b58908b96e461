package dev.podrpc.internal.client;

import dev.podrpc.internal.context.RequestLifetime;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Cancels a call when the request whose handler made it is cancelled. */
record CancellationStep(CallStep next) implements CallStep {
  private static final String WHY = "the request that its handler serves was cancelled";

  @Override
  public <R extends @Nullable Object> Running start(ClientCall<R> call, Consumer<Outcome<R>> done) {
    RequestLifetime parent = call.parent();
    if (parent == null) {
      return next.start(call, done);
    }
    if (parent.isCancelled() && call.hasTimeLeft()) {
      call.cancel(WHY);
      return Running.NOTHING;
    }
    // At the parent's deadline this call times out, which says more than a cancellation would.
    Runnable cancel =
        () -> {
          if (call.hasTimeLeft()) {
            call.cancel(WHY);
          }
        };
    Runnable stopListening = parent.onCancel(() -> call.executor().execute(cancel));
    Running rest =
        next.start(
            call,
            outcome -> {
              stopListening.run();
              done.accept(outcome);
            });
    return () -> {
      stopListening.run();
      rest.cancel();
    };
  }
}
