package dev.podrpc;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.podrpc.internal.amqp.Ending;
import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.breaker.Verdict;
import dev.podrpc.internal.wire.ErrorBody;
import dev.podrpc.internal.wire.Reply;
import dev.podrpc.internal.wire.WireException;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * The table of how a call ends: what the caller gets, what the breaker is told, and whether a
 * fallback may run.
 *
 * @param allowed the nanoseconds that the call had
 * @param starved whether an inherited deadline left it too little time to blame the target
 */
record Outcomes<R extends @Nullable Object>(
    Call<R> call, String target, Permit permit, Parts parts, long allowed, boolean starved) {
  private static final Reply STORED = new Reply(202, "", null);

  /** {@code label} is the value of the timer's outcome tag. */
  record Outcome<R extends @Nullable Object>(Result<R> result, Verdict verdict, String label) {}

  Outcome<R> of(Ending ending) {
    if (ending instanceof Ending.Replied replied) {
      return ofMessage(replied.message());
    }
    if (ending instanceof Ending.NoBroker down) {
      return failed(
          new BrokerUnavailableException(
              method(), target, down.cause(), down.sent(), call.idempotent()),
          Verdict.IGNORED,
          "broker_unavailable");
    }
    if (ending instanceof Ending.Unsendable unsendable) {
      throw Call.badArgument(call.name, new IllegalArgumentException(unsendable.cause()));
    }
    return switch ((Ending.Plain) ending) {
      case CONFIRMED -> ofReply(STORED, null);
      case NO_QUEUE ->
          // After a broker's restart, live pods are still reconnecting too.
          unreached(
              "its queue does not exist",
              parts.justReconnected() ? Verdict.IGNORED : Verdict.UNREACHED);
      case TIMED_OUT ->
          call.purpose == Purpose.DELAYED && allowed > 0
              ? of(new Ending.NoBroker("the broker did not confirm the request in time", true))
              : timedOut();
      case ABANDONED ->
          throw new CancellationException(method() + " on " + target + ": interrupted");
    };
  }

  private Outcome<R> ofMessage(byte[] message) {
    Reply reply;
    try {
      reply = parts.envelopes.readReply(message);
    } catch (WireException e) {
      if (call.purpose == Purpose.PING) {
        return ofReply(STORED, null);
      }
      // A reply over our own limit says nothing bad of the target.
      return unreadable(e, parts.envelopes.fits(message) ? Verdict.FAILED : Verdict.SUCCESS);
    }
    String wrongSender = call.wrongSender(reply, parts.envelopes);
    if (wrongSender != null) {
      return unreached(wrongSender, Verdict.UNREACHED);
    }
    return ofReply(reply, reply.isError() ? parts.envelopes.readError(reply) : null);
  }

  private Outcome<R> ofReply(Reply reply, @Nullable ErrorBody error) {
    String runtimeReason =
        error != null && reply.statusCode() == 503 && call.purpose != Purpose.PING
            ? error.reason()
            : "";
    if (runtimeReason.equals(Refusal.REQUEST_EXPIRED.name())) {
      return timedOut(); // It beat our own timer by a hair.
    }
    Verdict verdict =
        runtimeReason.equals(Refusal.OUTCOME_UNKNOWN.name())
            ? Verdict.IGNORED
            : permit.failsOn(reply.statusCode()) ? Verdict.FAILED : Verdict.SUCCESS;
    String label = Telemetry.outcomeOf(reply.statusCode());
    if (error != null && call.throwsErrors()) {
      boolean fallsBack = verdict == Verdict.FAILED && call.idempotent();
      return failed(
          new RpcStatusException(
              method(),
              target,
              reply.statusCode(),
              error,
              Objects.toString(reply.data(), ""),
              fallsBack),
          verdict,
          label);
    }
    try {
      return new Outcome<>(Result.of(call.decode(reply)), verdict, label);
    } catch (WireException | IllegalStateException e) {
      return unreadable(e, verdict);
    }
  }

  private Outcome<R> timedOut() {
    String inherited =
        allowed < call.timeout.toNanos() ? ", which was all that the handler had left" : "";
    String detail =
        "no reply within " + NANOSECONDS.toMillis(Math.max(0, allowed)) + " ms" + inherited;
    return failed(
        new RpcTimeoutException(method(), target, detail, call.idempotent()),
        starved ? Verdict.IGNORED : Verdict.FAILED,
        "timeout");
  }

  private Outcome<R> unreached(String detail, Verdict verdict) {
    return failed(
        new TargetUnavailableException(method(), target, detail), verdict, "target_unavailable");
  }

  private Outcome<R> unreadable(RuntimeException cause, Verdict verdict) {
    return failed(
        new RpcProtocolException(method(), target, String.valueOf(cause.getMessage())),
        verdict,
        "protocol_error");
  }

  private Outcome<R> failed(RpcException failure, Verdict verdict, String label) {
    return new Outcome<>(Result.failed(failure), verdict, label);
  }

  private String method() {
    return call.name.full();
  }
}
