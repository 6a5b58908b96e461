package dev.podrpc.internal.client;

import dev.podrpc.internal.amqp.publish.OutboundRequest;
import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.wire.Envelopes;
import java.util.Map;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** The part of a call that does not depend on an attempt: its deadline, and how it is encoded. */
final class CallRequest<R extends @Nullable Object> {
  private final CallSpec<R> spec;
  private final CallContext context;
  private final long timeoutNanos;
  private final long deadline;

  /** The call gets its own timeout, or the time that {@code context} has left if that is less. */
  CallRequest(CallSpec<R> spec, CallContext context) {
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

  /** A {@link System#nanoTime} instant. */
  long deadline() {
    return deadline;
  }

  /** Encodes the request. This is done only once there is a permit, to keep rejections cheap. */
  OutboundRequest encode(Envelopes envelopes, String serviceName, Map<String, String> headers) {
    try {
      byte[] body = spec.encode(envelopes, serviceName, context.idForCall());
      return new OutboundRequest(
          spec.queue, spec.targetKind(), body, headers, spec.valueMask(), deadline, spec.delay);
    } catch (IllegalArgumentException e) {
      throw CallSpec.badArgument(spec.name, e);
    }
  }
}
