package dev.podrpc.internal.amqp.publish;

import dev.podrpc.internal.amqp.DelayChain;
import dev.podrpc.internal.amqp.WireHeaders;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/**
 * A request that is ready to be sent.
 *
 * @param valueMask a bit for each segment of the path that is a value and not a literal
 * @param deadline the {@link System#nanoTime} instant at which the caller stops waiting
 * @param delay how long the broker holds the request; only delayed requests use it
 */
@SuppressWarnings("ArrayRecordComponent")
public record OutboundRequest(
    String queue,
    DelayChain.Target target,
    byte[] body,
    Map<String, String> headers,
    int valueMask,
    long deadline,
    Duration delay,
    Kind kind) {
  /** How a request is sent. */
  public enum Kind {
    SINGLE,
    /** It may share a message with others. */
    PACKABLE,
    /** It asks all the pods of its queue to report. */
    FIND
  }

  /** Rounded up, so that the caller's own deadline comes before the broker's and the pod's. */
  static long millisUntil(long deadline) {
    return Math.max(1, TimeUnit.NANOSECONDS.toMillis(deadline - System.nanoTime()) + 1);
  }

  /** Returns the AMQP headers, in a new map to which more can be added. */
  Map<String, Object> amqpHeaders() {
    Map<String, Object> all = new HashMap<>(headers);
    if (valueMask != 0) {
      all.put(WireHeaders.VALUE_MASK, Integer.toUnsignedLong(valueMask));
    }
    return all;
  }
}
