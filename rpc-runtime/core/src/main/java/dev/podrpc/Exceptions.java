package dev.podrpc;

import dev.podrpc.internal.client.Failure;
import dev.podrpc.internal.server.ErrorMapper;
import org.jspecify.annotations.Nullable;

/** Converts between the public exceptions and the values that the engine uses for failures. */
final class Exceptions {
  private Exceptions() {}

  /** Makes the exception that a caller gets. */
  static RpcException of(String method, String target, Failure failure) {
    if (failure instanceof Failure.CircuitOpen open) {
      return new CircuitOpenException(method, target, open.rejection());
    }
    if (failure instanceof Failure.ErrorReply reply) {
      return new RpcStatusException(
          method, target, reply.statusCode(), reply.error(), reply.data());
    }
    if (failure instanceof Failure.Timeout timeout) {
      return new RpcTimeoutException(method, target, timeout.detail());
    }
    if (failure instanceof Failure.TargetUnavailable unavailable) {
      return new TargetUnavailableException(method, target, unavailable.detail());
    }
    if (failure instanceof Failure.BrokerUnavailable down) {
      return new BrokerUnavailableException(method, target, down.detail(), down.sent());
    }
    if (failure instanceof Failure.TooManyCalls full) {
      return new TooManyCallsException(method, target, full.detail());
    }
    return new RpcProtocolException(method, target, ((Failure.UnreadableReply) failure).detail());
  }

  /**
   * Returns the error reply that a handler asked for by throwing. An exception that names a target
   * came from a call that the handler made, so it is not the handler's own answer.
   */
  static ErrorMapper.@Nullable Mapped replyFor(Throwable thrown) {
    return thrown instanceof RpcStatusException status && status.target().isEmpty()
        ? new ErrorMapper.Mapped(status.statusCode(), status.body())
        : null;
  }
}
