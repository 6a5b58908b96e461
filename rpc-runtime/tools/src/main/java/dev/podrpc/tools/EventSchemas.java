package dev.podrpc.tools;

import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.node.ObjectNode;

/** Describes the exchange and the envelope of an event, and what a change to either breaks. */
final class EventSchemas {
  private EventSchemas() {}

  /** The address of an exchange's channel is the routing key, which is empty. */
  static ObjectNode channel(String exchange) {
    ObjectNode channel = JsonSchemas.node().put("address", "");
    channel
        .putObject("bindings")
        .putObject("amqp")
        .put("is", "routingKey")
        .putObject("exchange")
        .put("name", exchange)
        .put("type", "fanout")
        .put("durable", true)
        .put("autoDelete", false);
    return channel;
  }

  static ObjectNode message(String type, ObjectNode data) {
    ObjectNode envelope = JsonSchemas.node().put("type", "object");
    JsonSchemas.addField(envelope, "type", text().put("const", type), true, List.of());
    envelope
        .withObjectProperty("properties")
        .set("publisher", text())
        .set("data_type", text())
        .set("data", data);
    return JsonSchemas.node()
        .put("description", "The body is JSON, although its content_type property is text/plain.")
        .set("payload", envelope);
  }

  /**
   * Explains an event whose exchange and type the new document does not have.
   *
   * @param now the event that has the same name in Java, if there is one
   */
  static BreakingChange gone(Document.Operation old, Document.@Nullable Operation now) {
    if (now == null) {
      return new BreakingChange(
          old.id(),
          "the event "
              + old.eventType()
              + " was removed or renamed, so old subscribers no longer get it and new ones skip it",
          "To rename a method, keep its type with @Event. Remove one only when nothing publishes it and no queue holds it");
    }
    if (!old.exchange().equals(now.exchange())) {
      return new BreakingChange(
          old.id(),
          "the exchange changed from %s to %s, so old and new sides do not meet"
              .formatted(old.exchange(), now.exchange()),
          "Subscribe to both exchanges with two contracts until every publisher has moved");
    }
    return new BreakingChange(
        old.id(),
        "the event's type changed from %s to %s, so subscribers skip the other side's events"
            .formatted(old.eventType(), now.eventType()),
        "Add a method for the new type, release it to every subscriber, and only then publish it");
  }

  private static ObjectNode text() {
    return JsonSchemas.node().put("type", "string");
  }
}
