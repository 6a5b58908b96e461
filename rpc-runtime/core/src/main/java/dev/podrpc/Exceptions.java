package dev.podrpc;

import dev.podrpc.internal.client.Failure;
import dev.podrpc.internal.transport.Responder;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * Makes the exception that a caller gets for a failure. {@code mapper} reads an error's details.
 */
record Exceptions(JsonMapper mapper) implements Failure.ExceptionFactory {
  @Override
  public RpcException create(
      String method, String target, Failure failure, @Nullable Responder from) {
    RpcException exception = create(method, target, failure);
    if (from != null) {
      exception.answeredBy(from.pod(), from.waitedMillis());
    }
    return exception;
  }

  RpcException create(String method, String target, Failure failure) {
    if (failure instanceof Failure.CircuitOpen open) {
      return new CircuitOpenException(method, target, open.rejection());
    }
    if (failure instanceof Failure.ErrorReply reply) {
      return new RpcStatusException(
          method, target, reply.statusCode(), reply.error(), reply.data(), mapper);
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
}
