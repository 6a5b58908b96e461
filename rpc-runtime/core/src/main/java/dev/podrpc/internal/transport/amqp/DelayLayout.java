package dev.podrpc.internal.transport.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * The exchanges and queues in which the broker holds delayed requests, with no plugin. A delay is
 * written as a binary number of 100 ms ticks. Each bit has a queue whose TTL is the value of that
 * bit, and a request passes through the queues of its set bits, highest first. All requests in one
 * queue wait equally long, so a short delay is never stuck behind a longer one.
 *
 * <p>Users' brokers hold requests in these queues, so the names, the arguments, the tick and the
 * headers are a stored format. A change needs a new constant, and must leave these working.
 */
public enum DelayLayout {
  /** Queues of the default type. The broker does not confirm a move from one to the next. */
  V1("podrpc.delay.v1.") {
    @Override
    void declareLastStep(AmqpConnection connection, Channel channel) throws IOException {
      channel.exchangeDeclare(level(-1), BuiltinExchangeType.FANOUT, true);
      declareQueue(connection, channel, level(-1), 0, "");
      channel.queueBind(level(-1), level(-1), "");
    }

    @Override
    void declareQueue(
        AmqpConnection connection, Channel channel, String name, long ttl, String next)
        throws IOException {
      Map<String, Object> arguments = expiringInto(ttl, next);
      QueueType.DEFAULT.discover(connection, name, arguments).declare(channel, name, arguments);
    }
  },

  /**
   * Quorum queues, each of which keeps a request until the next has confirmed it. A request whose
   * target is missing holds up the queue that it is in. So each shared queue has a last queue of
   * its own, and requests for pods, which disappear all the time, share one that does not wait.
   */
  V2("podrpc.delay.v2.") {
    @Override
    void declareLastStep(AmqpConnection connection, Channel channel) throws IOException {
      String pods = name("pods");
      channel.exchangeDeclare(pods, BuiltinExchangeType.FANOUT, true);
      connection.quorumProbe().check(pods, expiringInto(0, ""));
      QueueType.QUORUM.declare(channel, pods, expiringInto(0, ""));
      channel.queueBind(pods, pods, "");
      channel.exchangeDeclare(
          level(-1), BuiltinExchangeType.DIRECT, true, false, Map.of("alternate-exchange", pods));
    }

    @Override
    void declareTarget(AmqpConnection connection, Channel channel, String queue)
        throws IOException {
      declareQueue(connection, channel, nameFor("due", queue), 0, "");
      channel.queueBind(nameFor("due", queue), level(-1), queue);
    }

    @Override
    void declareQueue(
        AmqpConnection connection, Channel channel, String name, long ttl, String next)
        throws IOException {
      Map<String, Object> arguments = new HashMap<>(expiringInto(ttl, next));
      arguments.put("x-dead-letter-strategy", "at-least-once");
      arguments.put("x-overflow", "reject-publish");
      connection.quorumProbe().check(name, arguments);
      QueueType.QUORUM.declare(channel, name, arguments);
    }
  };

  static final String BIT_HEADER = "podrpc-delay-";
  static final long TICK_MILLIS = 100;
  static final int BITS = 23; // 9.7 days

  private static final int MAX_NAME_BYTES = 255;

  private final String prefix;

  DelayLayout(String prefix) {
    this.prefix = prefix;
  }

  /** Names a queue that belongs to a target. If the name would be too long, it ends in a hash. */
  public String nameFor(String purpose, String queue) {
    String plain = name(purpose + "." + queue);
    return plain.getBytes(UTF_8).length <= MAX_NAME_BYTES
        ? plain
        : name(purpose + "." + UUID.nameUUIDFromBytes(queue.getBytes(UTF_8)));
  }

  /** The exchange and the queue of a bit. Level -1 is for requests that are due. */
  String level(int bit) {
    return name(bit < 0 ? "due" : String.valueOf(bit));
  }

  String name(String suffix) {
    return prefix + suffix;
  }

  /** Declares what every request passes through. A request skips a level that has no queue. */
  void declareExchanges(AmqpConnection connection, Channel channel) throws IOException {
    declareLastStep(connection, channel);
    for (int bit = 0; bit < BITS; bit++) {
      channel.exchangeDeclare(
          level(bit),
          BuiltinExchangeType.HEADERS,
          true,
          false,
          Map.of("alternate-exchange", level(bit - 1)));
    }
  }

  void declareLevel(AmqpConnection connection, Channel channel, int bit) throws IOException {
    declareQueue(connection, channel, level(bit), TICK_MILLIS << bit, level(bit - 1));
    channel.queueBind(level(bit), level(bit), "", Map.of("x-match", "all", BIT_HEADER + bit, true));
  }

  /** Declares what requests for one shared queue need. */
  void declareTarget(AmqpConnection connection, Channel channel, String queue) throws IOException {}

  /** Dead-lettering to the default exchange routes by the first routing key: the target queue. */
  abstract void declareLastStep(AmqpConnection connection, Channel channel) throws IOException;

  abstract void declareQueue(
      AmqpConnection connection, Channel channel, String name, long ttl, String next)
      throws IOException;

  private static Map<String, Object> expiringInto(long ttlMillis, String exchange) {
    return Map.of("x-message-ttl", ttlMillis, "x-dead-letter-exchange", exchange);
  }
}
