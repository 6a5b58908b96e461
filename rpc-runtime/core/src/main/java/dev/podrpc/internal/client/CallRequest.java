package dev.podrpc.internal.client;

import dev.podrpc.internal.amqp.WireHeaders;
import dev.podrpc.internal.amqp.publish.OutboundRequest;
import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.context.Headers;
import dev.podrpc.internal.wire.Envelopes;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The part of a call that does not depend on an attempt: its deadline, and how it is encoded. */
final class CallRequest<R extends @Nullable Object> {
  private final CallSpec<R> spec;
  private final CallContext context;
  private final Map<String, String> headers;
  private byte @Nullable [] body;
  private final long timeoutNanos;
  private final long deadline;

  /** The call gets its own timeout, or the time that {@code context} has left if that is less. */
  CallRequest(CallSpec<R> spec, CallContext context, Set<String> propagatedHeaders) {
    headers = context.headersForCall(propagatedHeaders);
    this.spec = spec;
    this.context = context;
    long now = System.nanoTime();
    long own = spec.timeout.toNanos();
    OptionalLong inherited = context.deadline();
    timeoutNanos = inherited.isEmpty() ? own : Math.min(own, inherited.getAsLong() - now);
    deadline = now + timeoutNanos;
  }

  CallSpec<R> spec() {
    return spec;
  }

  /** The nanoseconds that the call was given. It is not positive if its context had none left. */
  long timeoutNanos() {
    return timeoutNanos;
  }

  /** The user's headers. */
  Map<String, String> headers() {
    return headers;
  }

  /** A {@link System#nanoTime} instant. */
  long deadline() {
    return deadline;
  }

  /** Encodes the request. This is done only once there is a permit, to keep rejections cheap. */
  OutboundRequest encode(Envelopes envelopes, String serviceName, Map<String, String> tracing) {
    try {
      // Later attempts send the same bytes, with the same request id, even if the caller has
      // changed an argument.
      byte[] encoded =
          body != null ? body : spec.encode(envelopes, serviceName, context.idForCall());
      body = spec.rules().maxAttempts() > 1 ? encoded : null;
      Headers.checkSize(headers)
          .forEach((name, value) -> tracing.put(WireHeaders.USER_PREFIX + name, value));
      return new OutboundRequest(
          spec.queue,
          spec.targetKind(),
          encoded,
          tracing,
          spec.valueMask(),
          deadline,
          spec.delay,
          spec.kind());
    } catch (IllegalArgumentException e) {
      throw CallSpec.badArgument(spec.name, e);
    }
  }
}
