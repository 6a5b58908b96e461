package dev.podrpc.testing;

import dev.podrpc.BrokerUnavailableException;
import dev.podrpc.CircuitOpenException;
import dev.podrpc.RpcProtocolException;
import dev.podrpc.RpcStatusException;
import dev.podrpc.RpcTimeoutException;
import dev.podrpc.TargetUnavailableException;
import dev.podrpc.TooManyCallsException;
import dev.podrpc.internal.breaker.Admission;
import dev.podrpc.internal.client.Failure;
import dev.podrpc.internal.json.Mappers;
import dev.podrpc.internal.wire.ErrorBody;
import java.lang.reflect.Constructor;
import java.time.Duration;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;

/**
 * Makes each exception that a call can end with, for a mock or a fake to throw. It needs podrpc on
 * the class path, and not the module path.
 */
public final class RpcExceptions {
  private static final JsonMapper MAPPER = Mappers.create(1 << 24, 500, builder -> {});

  private RpcExceptions() {}

  /** No reply came in time. */
  public static RpcTimeoutException timeout() {
    return (RpcTimeoutException) of(new Failure.Timeout("no reply in time"));
  }

  /** The breaker refused the call. */
  public static CircuitOpenException circuitOpen(Duration retryAfter) {
    return (CircuitOpenException)
        of(
            new Failure.CircuitOpen(
                new Admission.Rejection("it was opened for a test", retryAfter.toNanos())));
  }

  /** The pod is gone. */
  public static TargetUnavailableException targetUnavailable() {
    return (TargetUnavailableException)
        of(new Failure.TargetUnavailable("its queue does not exist"));
  }

  /** The broker is down. */
  public static BrokerUnavailableException brokerUnavailable(boolean mayHaveRun) {
    return (BrokerUnavailableException)
        of(new Failure.BrokerUnavailable("the broker is down", mayHaveRun));
  }

  /** The runtime has reached one of its limits. */
  public static TooManyCallsException tooManyCalls() {
    return (TooManyCallsException) of(new Failure.TooManyCalls("too many calls are in flight"));
  }

  /** The reply could not be read. */
  public static RpcProtocolException protocolError() {
    return (RpcProtocolException) of(new Failure.UnreadableReply("it is not valid JSON"));
  }

  /**
   * An error reply, as its caller gets it. A handler that lets it through answers 500, as it would
   * for a real one.
   */
  public static RpcStatusException status(
      int statusCode, String reason, String message, Object... details) {
    String data =
        MAPPER.writeValueAsString(
            new ErrorBody(
                ErrorBody.statusOf(statusCode), reason, "test", message, List.of(details)));
    return (RpcStatusException)
        of(new Failure.ErrorReply(statusCode, MAPPER.readValue(data, ErrorBody.class), data));
  }

  /** The runtime's own factory makes them, so that they cannot differ from real ones. */
  private static RuntimeException of(Failure failure) {
    try {
      Constructor<?> factory =
          Class.forName("dev.podrpc.Exceptions").getDeclaredConstructor(JsonMapper.class);
      factory.setAccessible(true);
      return ((Failure.ExceptionFactory) factory.newInstance(MAPPER))
          .create("Test.call", "test.request", failure);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("rpc-testing needs the same version of rpc-runtime", e);
    }
  }
}
