package dev.podrpc.internal.client;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.breaker.Verdict;
import dev.podrpc.internal.context.RequestLifetime;
import dev.podrpc.internal.telemetry.Telemetry;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.ClientExchange;
import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.QueueState;
import dev.podrpc.internal.wire.ErrorBody;
import dev.podrpc.internal.wire.ErrorReason;
import dev.podrpc.internal.wire.Framing;
import dev.podrpc.internal.wire.Reply;
import dev.podrpc.internal.wire.WireException;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides what each way of ending means for one attempt: what the caller gets, what the breaker is
 * told, and whether a fallback may answer. The manual's table "How a call ends" describes it.
 */
final class OutcomeClassifier<R extends @Nullable Object> {
  /** Stands in for the reply to a delayed request, and for an unreadable reply to a ping. */
  private static final Reply ACCEPTED = new Reply(202, "", null);

  private static final String CBOR_ADVICE =
      "every pod needs podrpc 0.3 before its contract's encoding is changed";

  /** What a {@link ResultReader} throws if the reply came from someone other than the target. */
  static final class WrongSender extends RuntimeException {
    private static final long serialVersionUID = 1L;

    WrongSender(String message) {
      super(message, null, false, false);
    }
  }

  private final Attempt.Shared shared;
  private final Invocation<R> invocation;
  private final RequestLifetime parent;
  private final long timeoutNanos;
  private final Invocation.Destination to;
  private final String target;
  private final Permit permit;
  private final Supplier<@Nullable ClientExchange> exchange;

  OutcomeClassifier(
      Attempt.Shared shared,
      ClientCall<R> call,
      Invocation.Destination to,
      String target,
      Permit permit,
      Supplier<@Nullable ClientExchange> exchange) {
    this.exchange = exchange;
    this.to = to;
    this.shared = shared;
    this.invocation = call.invocation();
    this.timeoutNanos = call.timeoutNanos();
    this.parent = call.lifetime();
    this.target = target;
    this.permit = permit;
  }

  /** The outcome of a request that this runtime did not let through. Any fallback may answer. */
  static <R extends @Nullable Object> Outcome<R> notSent(
      Failure.ExceptionFactory exceptions, Invocation<R> invocation, String target, Failure why) {
    return new Outcome.Failed<>(
        why,
        exceptions.create(invocation.method.name().full(), target, why, null),
        true,
        Verdict.IGNORED,
        "not_sent");
  }

  Outcome<R> ofEnding(Ending why) {
    if (why instanceof Ending.Unreadable unreadable) {
      return unreadable(unreadable.cause(), Verdict.SUCCESS); // The limit is ours.
    }
    if (why instanceof Ending.BufferFull full) {
      String detail =
          "requests that wait to be sent, and replies that wait to be read, have reached the limit of %d bytes (maxBufferedBytes)"
              .formatted(full.limit());
      return notSent(shared.exceptions(), invocation, target, new Failure.TooManyCalls(detail));
    }
    if (why instanceof Ending.NoBroker down) {
      return noBroker(down.cause(), down.sent());
    }
    if (why instanceof Ending.Unsendable unsendable) {
      return new Outcome.Aborted<>(
          Invocation.badArgument(
              invocation.method.name(), new IllegalArgumentException(unsendable.cause())));
    }
    return switch ((Ending.Plain) why) {
      case STORED -> decode(ACCEPTED, Verdict.SUCCESS);
      case NO_QUEUE ->
          unreached(
              "its queue does not exist",
              to.mayBeMissing() || shared.reconnectGrace().isRunning()
                  ? Verdict.IGNORED
                  : Verdict.UNREACHED);
      case TIMED_OUT ->
          invocation.delay != null && timeoutNanos > 0
              ? noBroker("the broker did not confirm the request in time", true)
              : timedOut();
      case CANCELLED, GIVEN_BACK -> throw new IllegalArgumentException("only a pod is told " + why);
    };
  }

  Outcome<R> ofMessage(byte[] message) {
    return ofMessage(message, invocation.result.reply());
  }

  Outcome<R> ofMessage(byte[] message, Function<Reply, R> reader) {
    boolean isPing = invocation.purpose() == Purpose.PING;
    Reply reply;
    try {
      reply = shared.format().readReply(message);
    } catch (WireException e) {
      return isPing
          ? decode(ACCEPTED, Verdict.SUCCESS)
          : unreadable(e.getMessage(), Verdict.FAILED);
    }
    return reply.isError() && !isPing
        ? ofError(reply, Framing.encodingOf(message))
        : decode(reply, Verdict.SUCCESS, reader);
  }

  Outcome<R> resultTimedOut() {
    return timeout(
        "no result within " + invocation.timeout.toMillis() + " ms of the end of the input");
  }

  Outcome<R> silent() {
    ClientExchange sent = exchange.get();
    BrokerProblem problem = sent == null ? null : sent.problem();
    return problem == null
        ? timeout("the pod of this stream has stopped responding")
        : noBroker(
            "the connection was not back within streamResumeTimeout: " + problem.text(), true);
  }

  private Outcome<R> ofError(Reply reply, Encoding encoding) {
    int status = reply.statusCode();
    ErrorBody error = shared.format().readError(reply);
    if (status == 400 && encoding == Encoding.JSON && sentCbor()) {
      error =
          new ErrorBody(
              error.status(),
              error.reason(),
              error.domain(),
              "the pod cannot read CBOR: " + CBOR_ADVICE,
              error.details());
    }
    if (ErrorReason.RESULT_EXPIRED.matches(status, error) && invocation.input != null) {
      return resultTimedOut();
    }
    if (ErrorReason.saysDidNotRun(error.reason())) {
      parent.noteRefusal(error.reason());
    }
    if (ErrorReason.REQUEST_EXPIRED.matches(status, error)) {
      return timedOut(); // The pod noticed the deadline just before our own timer did.
    }
    Verdict verdict =
        ErrorReason.OUTCOME_UNKNOWN.matches(status, error)
                || ErrorReason.KEY_NOT_HERE.matches(status, error)
            ? Verdict.IGNORED
            : permit.failsOn(status) ? Verdict.FAILED : Verdict.SUCCESS;
    boolean isElsewhere = to.key() != null && ErrorReason.KEY_NOT_HERE.matches(status, error);
    if (!invocation.result.failsOnError() && !isElsewhere) {
      return decode(reply, verdict);
    }
    return failed(
        new Failure.ErrorReply(status, error, Objects.toString(reply.data(), "")),
        ErrorReason.OVERLOADED.matches(status, error)
            || (verdict == Verdict.FAILED && invocation.method.idempotent()),
        verdict,
        Telemetry.outcomeOf(status));
  }

  private Outcome<R> decode(Reply reply, Verdict verdict) {
    return decode(reply, verdict, invocation.result.reply());
  }

  private Outcome<R> decode(Reply reply, Verdict verdict, Function<Reply, R> reader) {
    try {
      return new Outcome.Succeeded<>(reader.apply(reply), reply, verdict);
    } catch (WrongSender e) {
      return unreached(String.valueOf(e.getMessage()), Verdict.UNREACHED);
    } catch (WireException | IllegalStateException e) {
      return unreadable(String.valueOf(e.getMessage()), verdict);
    }
  }

  private Outcome<R> timedOut() {
    return timeout(
        "no "
            + invocation.result.awaited()
            + " within "
            + NANOSECONDS.toMillis(Math.max(0, timeoutNanos))
            + " ms"
            + (timeoutNanos < invocation.timeout.toNanos()
                ? ", which was all that the handler had left"
                : "")
            + causeOfTimeout());
  }

  private String causeOfTimeout() {
    ClientExchange sent = exchange.get();
    QueueState queue = sent == null ? null : sent.queueState();
    if (queue != null && queue.consumers() == 0) {
      return "; the queue had no consumer";
    }
    if (queue != null && queue.waiting() > 0) {
      return "; the queue had a backlog (waiting: %d, consumers: %d)"
          .formatted(queue.waiting(), queue.consumers());
    }
    return (queue == null
            ? ""
            : "; the queue had a consumer and no backlog, so a pod was slow or was lost")
        + (sentCbor() && timeoutNanos > 0 && !permit.targetHasAnswered()
            ? "; a pod that cannot read CBOR may not answer: " + CBOR_ADVICE
            : "");
  }

  private boolean sentCbor() {
    return invocation.method.encoding() == Encoding.CBOR;
  }

  /** If the request was sent, {@link TimeoutJudge} gives the verdict in place of this one. */
  private Outcome<R> timeout(String detail) {
    return failed(
        new Failure.Timeout(detail), invocation.method.idempotent(), Verdict.IGNORED, "timeout");
  }

  private Outcome<R> noBroker(String cause, boolean sent) {
    return failed(
        new Failure.BrokerUnavailable(cause, sent),
        !sent || invocation.method.idempotent(),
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
    ClientExchange sent = exchange.get();
    RuntimeException exception =
        shared
            .exceptions()
            .create(
                invocation.method.name().full(),
                target,
                failure,
                sent == null ? null : sent.responder());
    return new Outcome.Failed<>(failure, exception, allowsFallback, verdict, label);
  }
}
