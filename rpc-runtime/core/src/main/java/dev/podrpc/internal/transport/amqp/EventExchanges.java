package dev.podrpc.internal.transport.amqp;

import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.Channel;
import dev.podrpc.internal.transport.BrokerProblem;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Declares what events pass through. */
public final class EventExchanges {
  private EventExchanges() {}

  /** The queue in which a subscription's failed events are kept. */
  public static String failedQueue(String queue) {
    return queue + ".failed";
  }

  /** Makes an exchange. One that exists is used, whatever its type. */
  public static void declare(AmqpConnection connection, Channel channel, String exchange)
      throws IOException {
    if (connection.attempt(spare -> spare.exchangeDeclarePassive(exchange)) != null) {
      channel.exchangeDeclare(exchange, BuiltinExchangeType.FANOUT, true);
    }
  }

  /**
   * A fanout exchange ignores keys. The first is podrpc's own, and on a topic exchange the second
   * matches all.
   */
  public static void bind(AmqpConnection connection, Channel channel, String queue, String exchange)
      throws IOException {
    declare(connection, channel, exchange);
    channel.queueBind(queue, exchange, "");
    channel.queueBind(queue, exchange, "#");
  }

  /**
   * Returns why events cannot be published to an exchange, or null if they can. A refused publish
   * would close the channel that all events share. Naming a dead-letter exchange takes the same
   * permission.
   */
  public static @Nullable BrokerProblem prepare(AmqpConnection connection, String exchange)
      throws IOException {
    return connection.attempt(
        spare -> {
          declare(connection, spare, exchange);
          if (connection.quirks().deadLetters()) {
            spare.queueDelete(
                spare
                    .queueDeclare("", false, true, true, Map.of("x-dead-letter-exchange", exchange))
                    .getQueue());
          }
        });
  }
}
