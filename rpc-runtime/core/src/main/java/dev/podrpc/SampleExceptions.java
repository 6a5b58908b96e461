package dev.podrpc;

import dev.podrpc.internal.breaker.Admission;
import dev.podrpc.internal.client.Failure;
import dev.podrpc.internal.json.Mappers;
import dev.podrpc.internal.wire.ErrorBody;
import java.time.Duration;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/**
 * For the runtime's own modules, and not part of the API. It lets rpc-testing make exceptions whose
 * constructors are not public. Its signatures name no internal type, so that it can be called on
 * the module path.
 *
 * @hidden
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden.
public final class SampleExceptions {
  private static final JsonMapper MAPPER = Mappers.create(1 << 24, 500, builder -> {});

  private SampleExceptions() {}

  public static RpcTimeoutException timeout(String detail) {
    return (RpcTimeoutException) of(new Failure.Timeout(detail));
  }

  public static CircuitOpenException circuitOpen(String cause, Duration retryAfter) {
    return (CircuitOpenException)
        of(new Failure.CircuitOpen(new Admission.Rejection(cause, retryAfter.toNanos())));
  }

  public static TargetUnavailableException targetUnavailable(String detail) {
    return (TargetUnavailableException) of(new Failure.TargetUnavailable(detail));
  }

  public static BrokerUnavailableException brokerUnavailable(String detail, boolean mayHaveRun) {
    return (BrokerUnavailableException) of(new Failure.BrokerUnavailable(detail, mayHaveRun));
  }

  public static TooManyCallsException tooManyCalls(String detail) {
    return (TooManyCallsException) of(new Failure.TooManyCalls(detail));
  }

  public static RpcProtocolException protocolError(String detail) {
    return (RpcProtocolException) of(new Failure.UnreadableReply(detail));
  }

  /** The details pass through JSON, as those of a real reply do. */
  public static RpcStatusException status(
      int statusCode, String reason, String message, List<Object> details) {
    String data =
        MAPPER.writeValueAsString(
            new ErrorBody(ErrorBody.statusOf(statusCode), reason, "test", message, details));
    return (RpcStatusException)
        of(new Failure.ErrorReply(statusCode, MAPPER.readValue(data, ErrorBody.class), data));
  }

  /** The runtime's own factory makes them, so that they cannot differ from real ones. */
  private static RpcException of(Failure failure) {
    return new Exceptions(MAPPER).create("Test.call", "test.request", failure);
  }
}
