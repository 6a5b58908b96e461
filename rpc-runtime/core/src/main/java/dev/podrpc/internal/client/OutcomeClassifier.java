package dev.podrpc.internal.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.podrpc.internal.amqp.publish.TransportEvent;
import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.breaker.Verdict;
import dev.podrpc.internal.telemetry.Telemetry;
import dev.podrpc.internal.wire.Envelopes;
import dev.podrpc.internal.wire.ErrorBody;
import dev.podrpc.internal.wire.ErrorReason;
import dev.podrpc.internal.wire.Reply;
import dev.podrpc.internal.wire.WireException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Decides what each way of ending means: what the caller gets, what the breaker is told, and
 * whether a fallback may answer. The manual's table "How a call ends" describes this class.
 */
final class OutcomeClassifier {
  /** Stands in for the reply to a delayed request, and for an unreadable reply to a ping. */
  private static final Reply ACCEPTED = new Reply(202, "", null);

  private final Envelopes envelopes;
  private final ReconnectGrace reconnectGrace;
  private final Failure.ExceptionFactory exceptions;

  OutcomeClassifier(
      Envelopes envelopes, ReconnectGrace reconnectGrace, Failure.ExceptionFactory exceptions) {
    this.envelopes = envelopes;
    this.reconnectGrace = reconnectGrace;
    this.exceptions = exceptions;
  }

  /** The outcome of a request that this runtime did not let through. Any fallback may answer. */
  <R extends @Nullable Object> Outcome<R> notSent(CallSpec<R> spec, String target, Failure why) {
    return new Outcome.Failed<>(
        why, exceptions.create(spec.name.full(), target, why), true, Verdict.IGNORED, "not_sent");
  }

  <R extends @Nullable Object> Outcome<R> classify(
      CallRequest<R> request, String target, Permit permit, TransportEvent event) {
    return new Case<>(request, target, permit).of(event);
  }

  /** The classification of one attempt. */
  private final class Case<R extends @Nullable Object> {
    private final CallRequest<R> request;
    private final CallSpec<R> spec;
    private final String target;
    private final Permit permit;

    Case(CallRequest<R> request, String target, Permit permit) {
      this.request = request;
      this.spec = request.spec();
      this.target = target;
      this.permit = permit;
    }

    Outcome<R> of(TransportEvent event) {
      if (event instanceof TransportEvent.Replied replied) {
        return ofMessage(replied.message());
      }
      if (event instanceof TransportEvent.Unreadable unreadable) {
        return unreadable(unreadable.cause(), Verdict.SUCCESS); // The limit is ours.
      }
      if (event instanceof TransportEvent.BufferFull full) {
        String detail =
            "requests that wait to be sent, and replies that wait to be read, have reached the limit of %d bytes (maxBufferedBytes)"
                .formatted(full.limit());
        return notSent(spec, target, new Failure.TooManyCalls(detail));
      }
      if (event instanceof TransportEvent.NoBroker down) {
        return noBroker(down.cause(), down.sent());
      }
      if (event instanceof TransportEvent.Unsendable unsendable) {
        return new Outcome.Aborted<>(
            CallSpec.badArgument(spec.name, new IllegalArgumentException(unsendable.cause())));
      }
      return switch ((TransportEvent.Plain) event) {
        case CONFIRMED, STARTED -> ofReply(ACCEPTED);
        case SILENT ->
            failed(
                new Failure.Timeout("the pod of this stream has stopped responding"),
                spec.idempotent(),
                Verdict.IGNORED,
                "timeout");
        case NO_QUEUE ->
            unreached(
                "its queue does not exist",
                reconnectGrace.isRunning() ? Verdict.IGNORED : Verdict.UNREACHED);
        case TIMED_OUT ->
            spec.purpose == Purpose.DELAYED && request.timeoutNanos() > 0
                ? noBroker("the broker did not confirm the request in time", true)
                : timedOut();
      };
    }

    private Outcome<R> ofMessage(byte[] message) {
      Reply reply;
      try {
        reply = envelopes.readReply(message);
      } catch (WireException e) {
        if (spec.purpose == Purpose.PING) {
          return ofReply(ACCEPTED);
        }
        return unreadable(e.getMessage(), Verdict.FAILED);
      }
      String wrongSender = spec.wrongSender(reply, envelopes);
      if (wrongSender != null) {
        return unreached(wrongSender, Verdict.UNREACHED);
      }
      return reply.isError() && spec.purpose != Purpose.PING ? ofError(reply) : ofReply(reply);
    }

    private Outcome<R> ofError(Reply reply) {
      int status = reply.statusCode();
      ErrorBody error = envelopes.readError(reply);
      if (ErrorReason.REQUEST_EXPIRED.matches(status, error)) {
        return timedOut(); // The pod noticed the deadline just before our own timer did.
      }
      Verdict verdict =
          ErrorReason.OUTCOME_UNKNOWN.matches(status, error)
              ? Verdict.IGNORED
              : permit.failsOn(status) ? Verdict.FAILED : Verdict.SUCCESS;
      if (!spec.failsOnErrorReply()) {
        return decode(reply, verdict);
      }
      return failed(
          new Failure.ErrorReply(status, error, Objects.toString(reply.data(), "")),
          ErrorReason.OVERLOADED.matches(status, error)
              || (verdict == Verdict.FAILED && spec.idempotent()),
          verdict,
          Telemetry.outcomeOf(status));
    }

    private Outcome<R> ofReply(Reply reply) {
      return decode(reply, Verdict.SUCCESS);
    }

    private Outcome<R> decode(Reply reply, Verdict verdict) {
      try {
        R result = spec.decode(reply);
        spec.keep(reply, request.headers());
        return new Outcome.Succeeded<>(result, verdict, Telemetry.outcomeOf(reply.statusCode()));
      } catch (WireException | IllegalStateException e) {
        return unreadable(String.valueOf(e.getMessage()), verdict);
      }
    }

    /** If the request was sent, {@link TimeoutJudge} gives the verdict in place of this one. */
    private Outcome<R> timedOut() {
      long timeoutNanos = request.timeoutNanos();
      long own = spec.timeout.toNanos();
      String detail =
          "no "
              + spec.awaited()
              + " within "
              + NANOSECONDS.toMillis(Math.max(0, timeoutNanos))
              + " ms"
              + (timeoutNanos < own ? ", which was all that the handler had left" : "");
      return failed(new Failure.Timeout(detail), spec.idempotent(), Verdict.IGNORED, "timeout");
    }

    private Outcome<R> noBroker(String cause, boolean sent) {
      return failed(
          new Failure.BrokerUnavailable(cause, sent),
          !sent || spec.idempotent(),
          Verdict.IGNORED,
          "broker_unavailable");
    }

    private Outcome<R> unreached(String detail, Verdict verdict) {
      return failed(new Failure.TargetUnavailable(detail), true, verdict, "target_unavailable");
    }

    private Outcome<R> unreadable(String cause, Verdict verdict) {
      return failed(new Failure.UnreadableReply(cause), false, verdict, "protocol_error");
    }

    private Outcome<R> failed(
        Failure failure, boolean allowsFallback, Verdict verdict, String label) {
      RuntimeException exception = exceptions.create(spec.name.full(), target, failure);
      return new Outcome.Failed<>(failure, exception, allowsFallback, verdict, label);
    }
  }
}
