package dev.podrpc.internal.transport.amqp;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import dev.podrpc.internal.transport.BrokerProblem;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The type of a durable queue, and how to declare it so that the broker agrees.
 *
 * <p>A queue that is declared with no type gets the default type of its virtual host, which an
 * operator can change at any time. AMQP has no command that asks for a queue's type. But RabbitMQ
 * refuses a declaration with another type, and its refusal names the true one.
 *
 * @param declared the value of {@code x-queue-type} to declare it with, or null for none
 */
public record QueueType(@Nullable String declared, boolean isQuorum) {
  /** Whatever the broker gives a queue by default. It is taken to be classic until it is known. */
  public static final QueueType DEFAULT = new QueueType(null, false);

  public static final QueueType QUORUM = new QueueType("quorum", true);

  private static final QueueType CLASSIC = new QueueType("classic", false);

  /**
   * Declares a queue with this type unless it exists, and returns the type that it has. Any other
   * refusal is left for the caller's own declaration to meet. If the broker makes no quorum queues,
   * a classic one takes its place.
   */
  public QueueType discover(AmqpConnection connection, String queue, Map<String, Object> arguments)
      throws IOException {
    if (!connection.quirks().deadLetters()) {
      return this;
    }
    if (isQuorum) {
      try {
        connection.quorumProbe().check(queue, arguments);
      } catch (QuorumProbe.SwitchedOff e) {
        return CLASSIC.discover(connection, queue, arguments);
      }
    }
    BrokerProblem refusal = connection.attempt(spare -> declare(spare, queue, arguments));
    if (refusal == null && declared == null) {
      refusal = connection.attempt(spare -> CLASSIC.declare(spare, queue, arguments));
    }
    return switch (refusal == null ? "" : BrokerErrors.trueQueueType(refusal).orElse("")) {
      case "quorum" -> QUORUM;
      case "classic" -> CLASSIC;
      case "none" -> DEFAULT;
      default -> this;
    };
  }

  public AMQP.Queue.DeclareOk declare(Channel channel, String queue, Map<String, Object> arguments)
      throws IOException {
    Map<String, Object> all = new HashMap<>(arguments);
    if (declared != null) {
      all.put("x-queue-type", declared);
    }
    return channel.queueDeclare(queue, true, false, false, all);
  }
}
