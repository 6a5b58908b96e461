package dev.podrpc.internal.client;

import dev.podrpc.internal.breaker.Admission;
import dev.podrpc.internal.transport.Responder;
import dev.podrpc.internal.wire.ErrorBody;
import dev.podrpc.internal.wire.ErrorReason;
import org.jspecify.annotations.Nullable;

/**
 * Why a call gave no result. The public exceptions are in a package above this one, so the engine
 * describes a failure as a value, and an {@link ExceptionFactory} turns it into the exception.
 */
public sealed interface Failure {
  /** Whether it tells the caller that the method did not run. */
  default boolean didNotRun() {
    return this instanceof CircuitOpen
        || this instanceof TooManyCalls
        || this instanceof TargetUnavailable
        || (this instanceof BrokerUnavailable down && !down.sent())
        || (this instanceof ErrorReply reply && ErrorReason.saysDidNotRun(reply.error().reason()));
  }

  /** Makes the public exception for a failure. */
  interface ExceptionFactory {
    RuntimeException create(
        String method, String target, Failure failure, @Nullable Responder from);
  }

  /** The breaker gave no permit. */
  record CircuitOpen(Admission.Rejection rejection) implements Failure {}

  /** A limit of this runtime was reached, and nothing was sent. */
  record TooManyCalls(String detail) implements Failure {}

  record Timeout(String detail) implements Failure {}

  /** The target's queue does not exist, or another pod answered a ping. */
  record TargetUnavailable(String detail) implements Failure {}

  record BrokerUnavailable(String detail, boolean sent) implements Failure {}

  /** A reply with a status of 300 or more. {@code data} is its data as JSON text. */
  record ErrorReply(int statusCode, ErrorBody error, String data) implements Failure {}

  record UnreadableReply(String detail) implements Failure {}
}
