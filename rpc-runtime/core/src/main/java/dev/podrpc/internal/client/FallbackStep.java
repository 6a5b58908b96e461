package dev.podrpc.internal.client;

import dev.podrpc.internal.thread.Futures;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Has the call's fallback answer, if the call has failed in a way that allows it. */
record FallbackStep(CallStep next) implements CallStep {
  @Override
  public <R extends @Nullable Object> Running start(ClientCall<R> call, Consumer<Outcome<R>> done) {
    Invocation.Fallback<R> fallback = call.invocation().fallback;
    return next.start(
        call,
        outcome -> {
          if (fallback != null
              && outcome instanceof Outcome.Failed<R> failed
              && failed.allowsFallback()
              && call.isAwaited()) {
            ask(fallback, failed, done);
          } else {
            done.accept(outcome);
          }
        });
  }

  private static <R extends @Nullable Object> void ask(
      Invocation.Fallback<R> fallback, Outcome.Failed<R> failed, Consumer<Outcome<R>> done) {
    try {
      fallback
          .answer(failed.exception(), failed.failure())
          .whenComplete(
              (value, thrown) ->
                  done.accept(
                      thrown == null
                          ? Outcome.Succeeded.<R>of(value)
                          : new Outcome.Aborted<>(Futures.unwrap(thrown))));
    } catch (Throwable thrown) { // Kotlin and Lombok throw checked exceptions undeclared.
      done.accept(new Outcome.Aborted<>(thrown));
    }
  }
}
