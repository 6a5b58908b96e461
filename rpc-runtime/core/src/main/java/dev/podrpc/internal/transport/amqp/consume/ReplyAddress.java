package dev.podrpc.internal.transport.amqp.consume;

import com.rabbitmq.client.AMQP;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Where the replies to one request go, and what they say about it.
 *
 * @param id the correlation id
 * @param packBytes the largest pack that the caller reads. It is not positive if that reads none.
 * @param waitedMillis how long the request waited
 */
record ReplyAddress(String queue, @Nullable String id, long packBytes, long waitedMillis) {
  static ReplyAddress of(AMQP.BasicProperties request, long waitedMillis) {
    String id = request.getCorrelationId();
    return new ReplyAddress(
        request.getReplyTo(),
        id,
        id == null ? 0 : WireHeaders.number(request.getHeaders(), WireHeaders.PACK_BYTES),
        waitedMillis);
  }

  ReplyAddress movedTo(String newQueue) {
    return new ReplyAddress(newQueue, id, packBytes, waitedMillis);
  }

  /** Most requests do not wait, and their replies need no header. */
  Map<String, Object> headers() {
    return waitedMillis == 0 ? Map.of() : Map.of(WireHeaders.WAITED, waitedMillis);
  }
}
