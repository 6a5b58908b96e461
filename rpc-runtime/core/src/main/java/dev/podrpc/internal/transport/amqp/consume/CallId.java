package dev.podrpc.internal.transport.amqp.consume;

import com.rabbitmq.client.AMQP;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Names one request among those of all callers. The broker gives each calling connection a reply
 * queue of its own.
 */
public record CallId(String replyQueue, String correlationId) {
  /** Returns null for a message that lacks either part. */
  static @Nullable CallId of(AMQP.BasicProperties properties) {
    return properties.getReplyTo() == null || properties.getCorrelationId() == null
        ? null
        : new CallId(
            Objects.requireNonNullElse(
                WireHeaders.text(properties, WireHeaders.ORIGIN), properties.getReplyTo()),
            properties.getCorrelationId());
  }
}
