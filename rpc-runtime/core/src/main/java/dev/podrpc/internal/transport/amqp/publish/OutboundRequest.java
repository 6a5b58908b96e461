package dev.podrpc.internal.transport.amqp.publish;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.transport.Head;
import dev.podrpc.internal.transport.StreamTerms;
import dev.podrpc.internal.transport.amqp.PodExchange;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

/** A request that is ready to be sent. */
@SuppressWarnings("ArrayRecordComponent")
record OutboundRequest(Address to, Head head, byte[] body) {
  /** Rounded up, so that the caller's own deadline comes before the broker's and the pod's. */
  static long millisUntil(long deadline) {
    return Math.max(1, NANOSECONDS.toMillis(deadline - System.nanoTime()) + 1);
  }

  String queue() {
    return to.queue();
  }

  /** What it is published to, unless it is an event or has a delay. */
  String exchange() {
    return to.isPool() ? PodExchange.NAME : "";
  }

  long deadline() {
    return head.deadline();
  }

  Duration delay() {
    return Objects.requireNonNullElse(head.delay(), Duration.ZERO);
  }

  /** Returns the AMQP headers, in a new map to which more can be added. */
  Map<String, Object> amqpHeaders() {
    Map<String, Object> all = new HashMap<>(head.tracing());
    head.headers().forEach((name, value) -> all.put(WireHeaders.USER_PREFIX + name, value));
    if (head.valueMask() != 0) {
      all.put(WireHeaders.VALUE_MASK, Integer.toUnsignedLong(head.valueMask()));
    }
    StreamTerms stream = head.stream();
    if (stream != null) {
      all.put(WireHeaders.STREAM_ITEMS, Long.toString(stream.credit().items()));
      all.put(WireHeaders.STREAM_BYTES, Long.toString(stream.credit().bytes()));
      if (stream.mayStartSilent()) {
        all.put(WireHeaders.STREAM_SILENT, 1L);
      }
      if (stream.mayResume()) {
        all.put(WireHeaders.STREAM_RESUME, 1L);
      }
      if (stream.input() != null) {
        all.put(WireHeaders.STREAM_INPUT, Math.max(1, stream.input().toMillis()));
      }
    }
    return all;
  }
}
