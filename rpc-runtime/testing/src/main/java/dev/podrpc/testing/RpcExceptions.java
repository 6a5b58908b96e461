package dev.podrpc.testing;

import dev.podrpc.BrokerUnavailableException;
import dev.podrpc.CircuitOpenException;
import dev.podrpc.RpcProtocolException;
import dev.podrpc.RpcStatusException;
import dev.podrpc.RpcTimeoutException;
import dev.podrpc.SampleExceptions;
import dev.podrpc.TargetUnavailableException;
import dev.podrpc.TooManyCallsException;
import java.time.Duration;
import java.util.List;

/** Makes each exception that a call can end with, for a mock or a fake to throw. */
public final class RpcExceptions {
  private RpcExceptions() {}

  /** No reply came in time. */
  public static RpcTimeoutException timeout() {
    return SampleExceptions.timeout("no reply in time");
  }

  /** The breaker refused the call. */
  public static CircuitOpenException circuitOpen(Duration retryAfter) {
    return SampleExceptions.circuitOpen("it was opened for a test", retryAfter);
  }

  /** The pod is gone. */
  public static TargetUnavailableException targetUnavailable() {
    return SampleExceptions.targetUnavailable("its queue does not exist");
  }

  /** The broker is down. */
  public static BrokerUnavailableException brokerUnavailable(boolean mayHaveRun) {
    return SampleExceptions.brokerUnavailable("the broker is down", mayHaveRun);
  }

  /** The runtime has reached one of its limits. */
  public static TooManyCallsException tooManyCalls() {
    return SampleExceptions.tooManyCalls("too many calls are in flight");
  }

  /** The reply could not be read. */
  public static RpcProtocolException protocolError() {
    return SampleExceptions.protocolError("it is not valid JSON");
  }

  /**
   * An error reply, as its caller gets it. A handler that lets it through answers 500, as it would
   * for a real one.
   */
  public static RpcStatusException status(
      int statusCode, String reason, String message, Object... details) {
    return SampleExceptions.status(statusCode, reason, message, List.of(details));
  }
}
