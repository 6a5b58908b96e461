package dev.podrpc.internal.client;

import dev.podrpc.internal.breaker.Verdict;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** How an attempt ended. Failures travel as values, because throwing is slow. */
sealed interface Outcome<R extends @Nullable Object> {
  /** What the target's breaker is told. */
  Verdict verdict();

  /** The value of the {@code outcome} tag in metrics. */
  String label();

  /** The call has its result. */
  record Succeeded<R extends @Nullable Object>(R result, Verdict verdict, String label)
      implements Outcome<R> {}

  /** The call has no result. */
  record Failed<R extends @Nullable Object>(
      Failure failure,
      RuntimeException exception,
      boolean allowsFallback,
      Verdict verdict,
      String label)
      implements Outcome<R> {}

  /** The caller cancelled, an argument could not be sent, or the user's own code threw. */
  record Aborted<R extends @Nullable Object>(Throwable cause) implements Outcome<R> {
    @Override
    public Verdict verdict() {
      return Verdict.IGNORED;
    }

    @Override
    public String label() {
      return cause instanceof CancellationException ? "cancelled" : "not_sent";
    }
  }
}
