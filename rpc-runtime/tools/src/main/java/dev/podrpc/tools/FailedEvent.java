package dev.podrpc.tools;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.GetResponse;
import dev.podrpc.internal.transport.Head;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.RawValue;

/** One message from a queue of failed events. */
record FailedEvent(GetResponse message) {
  private static final int PERSISTENT = 2;

  /** What earlier tries have left. Without these, an event gets all its tries again. */
  private static final Set<String> HISTORY =
      Set.of(
          WireHeaders.FAILURE,
          WireHeaders.FAILED_AT,
          WireHeaders.RETRIES,
          WireHeaders.DELIVERIES,
          WireHeaders.DUE_AT,
          WireHeaders.MOVES);

  boolean hasType(String type) {
    try {
      return type.equals(
          JsonMapper.shared().readTree(message.getBody()).path("type").stringValue(null));
    } catch (JacksonException unreadable) {
      return false;
    }
  }

  /** One line of JSON. It leaves out the user's headers, which may hold tokens. */
  String describe() {
    AMQP.BasicProperties properties = message.getProps();
    long failedAt = WireHeaders.number(properties.getHeaders(), WireHeaders.FAILED_AT);
    ObjectNode line = JsonMapper.shared().createObjectNode();
    line.put("failed_at", failedAt > 0 ? Instant.ofEpochMilli(failedAt).toString() : null);
    line.put("reason", WireHeaders.text(properties, WireHeaders.FAILURE));
    line.put(
        "retries", Math.max(0, WireHeaders.number(properties.getHeaders(), WireHeaders.RETRIES)));
    line.put("exchange", WireHeaders.text(properties, WireHeaders.EXCHANGE));
    line.put("request_id", WireHeaders.text(properties, Head.REQUEST_ID));
    line.putRawValue("event", new RawValue(JsonText.ofMessage(message.getBody())));
    return line.toString();
  }

  /** The properties of a copy, which either stays among the failed events or is replayed. */
  AMQP.BasicProperties copy(boolean isReplayed) {
    Map<String, Object> headers =
        new HashMap<>(Objects.requireNonNullElse(message.getProps().getHeaders(), Map.of()));
    headers.remove("CC"); // The broker would send copies to those queues too.
    headers.remove("x-delivery-count");
    if (isReplayed) {
      headers
          .keySet()
          .removeIf(
              name ->
                  HISTORY.contains(name)
                      || name.matches("podrpc-delay-.*|x-(first-|last-)?death.*"));
    }
    // The broker refuses a user id that is not the publisher's own.
    return message
        .getProps()
        .builder()
        .headers(headers)
        .userId(null)
        .expiration(null)
        .deliveryMode(PERSISTENT)
        .build();
  }
}
