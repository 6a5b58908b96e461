package dev.podrpc.internal.transport;

import dev.podrpc.internal.contract.MethodName;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What a caller says about a request, beside its content.
 *
 * @param headers the user's headers
 * @param tracing the tracer's headers
 * @param valueMask a bit for each segment of the path that is a value and not a literal
 * @param deadline the instant at which the caller stops waiting
 * @param delay how long the broker holds a request that gets no reply, or null if it gets one
 * @param stream null if no stream is accepted
 */
public record Head(
    MethodName method,
    boolean idempotent,
    Map<String, String> headers,
    Map<String, String> tracing,
    int valueMask,
    long deadline,
    @Nullable Duration delay,
    @Nullable StreamTerms stream) {
  /** An event's envelope has no request id, so that travels among the tracer's headers. */
  public static final String REQUEST_ID = "podrpc-request-id";
}
