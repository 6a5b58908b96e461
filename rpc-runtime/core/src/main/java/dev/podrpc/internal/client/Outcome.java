package dev.podrpc.internal.client;

import dev.podrpc.internal.breaker.Verdict;
import dev.podrpc.internal.telemetry.Telemetry;
import dev.podrpc.internal.wire.Reply;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** How an attempt ended. Failures travel as values, because throwing is slow. */
sealed interface Outcome<R extends @Nullable Object> {
  /** What the target's breaker is told. */
  Verdict verdict();

  /** The value of the {@code outcome} tag in metrics. */
  default String label() {
    return Telemetry.outcomeOf(statusCode());
  }

  /** The status code of the reply, or 0 if there was none. */
  default int statusCode() {
    if (this instanceof Failed<R> failed) {
      return failed.failure() instanceof Failure.ErrorReply reply ? reply.statusCode() : 0;
    }
    if (this instanceof Succeeded<R> succeeded && succeeded.reply() != null) {
      return succeeded.reply().statusCode();
    }
    return this instanceof Aborted<R> ? 0 : 200;
  }

  /** What the caller is thrown, or null if the call has a result. */
  @Nullable Throwable thrown();

  /**
   * Gets an outcome from code that may throw, as reading a reply does with the user's
   * deserializers.
   */
  static <R extends @Nullable Object> Outcome<R> of(Supplier<Outcome<R>> outcome) {
    try {
      return outcome.get();
    } catch (Throwable thrown) {
      return new Aborted<>(thrown);
    }
  }

  /** The call has its result. {@code reply} is what that was read from, if it was a whole reply. */
  record Succeeded<R extends @Nullable Object>(R result, @Nullable Reply reply, Verdict verdict)
      implements Outcome<R> {
    static <R extends @Nullable Object> Outcome<R> of(R result) {
      return new Succeeded<>(result, null, Verdict.SUCCESS);
    }

    @Override
    public @Nullable Throwable thrown() {
      return null;
    }
  }

  /**
   * The call is sending a stream, and nothing may be tried in its place any more.
   *
   * @param rest waits for the result, and gives the call's last outcome to its argument
   */
  record Opened<R extends @Nullable Object>(Function<Consumer<Outcome<R>>, CallStep.Running> rest)
      implements Outcome<R> {
    @Override
    public Verdict verdict() {
      return Verdict.SUCCESS;
    }

    @Override
    public @Nullable Throwable thrown() {
      return null;
    }
  }

  /** The call has no result. */
  record Failed<R extends @Nullable Object>(
      Failure failure,
      RuntimeException exception,
      boolean allowsFallback,
      Verdict verdict,
      String label)
      implements Outcome<R> {
    @Override
    public Throwable thrown() {
      return exception;
    }
  }

  /** The caller cancelled, an argument could not be sent, or the user's own code threw. */
  record Aborted<R extends @Nullable Object>(Throwable thrown) implements Outcome<R> {
    @Override
    public Verdict verdict() {
      return Verdict.IGNORED;
    }

    @Override
    public String label() {
      return thrown instanceof CancellationException ? "cancelled" : "not_sent";
    }
  }
}
