package dev.podrpc.internal.transport.amqp.consume;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.Channel;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.PodExchange;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A pool's route on RabbitMQ. It passes the pool's <i>door</i>, an auto-delete exchange. Each
 * member binds an empty queue of its own, a <i>token</i>, to the door. No request matches those
 * bindings, so the door's alternate exchange gets them all, and puts them in the pool's queue. The
 * broker removes the door with the last token, whether its pod left or died.
 */
final class DoorRoute implements PoolRoute {
  /**
   * Finding the door gone leaves an error in the broker's log, so that answer is kept this long.
   */
  private static final long GONE_NANOS = SECONDS.toNanos(5);

  private static final String PREFIX = PodExchange.NAME + ".pool.";
  private static final String QUEUES = PREFIX + "queues";
  private static final int MAX_TRIES = 5;

  /** A token's name, and the channel whose consumer keeps it. */
  private record Token(String name, Channel channel) {}

  private final String queue;
  private final String door;
  private @Nullable Token token;
  private volatile @Nullable String cancelledToken;
  private long goneUntil = System.nanoTime();

  DoorRoute(String queue) {
    this.queue = queue;
    door = PREFIX + UUID.nameUUIDFromBytes(queue.getBytes(UTF_8));
  }

  @Override
  public boolean isHeldOn(Channel channel) {
    return token != null && token.channel().equals(channel) && !token.name().equals(cancelledToken);
  }

  @Override
  public boolean hasEntered() {
    return token != null;
  }

  @Override
  public void enter(AmqpConnection connection, Channel channel) throws IOException {
    goneUntil = System.nanoTime();
    channel.exchangeDeclare(QUEUES, BuiltinExchangeType.DIRECT, true);
    channel.queueBind(queue, QUEUES, queue);
    String name = tokenOn(connection, channel);
    // If the last member leaves just now, the door goes before the token is bound to it.
    for (int i = 1; i < MAX_TRIES; i++) {
      if (connection.attempt(spare -> openDoor(spare, name)) == null) {
        return;
      }
    }
    openDoor(channel, name);
  }

  @Override
  public void leave(AmqpConnection connection) throws IOException {
    Token held = token;
    if (held != null && held.channel().isOpen() && isHeldOn(held.channel())) {
      connection.attempt(spare -> spare.queueDelete(held.name()));
      token = null;
    }
    deleteOldToken(connection);
  }

  @Override
  public boolean isGone(AmqpConnection connection) throws IOException {
    long now = System.nanoTime();
    if (goneUntil - now <= 0
        && connection.attempt(spare -> spare.exchangeDeclarePassive(door)) != null) {
      goneUntil = now + GONE_NANOS;
    }
    return goneUntil - now > 0;
  }

  private String tokenOn(AmqpConnection connection, Channel channel) throws IOException {
    if (token != null && isHeldOn(channel)) {
      return token.name();
    }
    deleteOldToken(connection);
    String name = PREFIX + "member." + UUID.randomUUID();
    token = new Token(name, channel);
    channel.queueDeclare(name, true, false, true, TemporaryQueue.ARGUMENTS);
    channel.basicConsume(name, true, (tag, message) -> {}, tag -> cancelledToken = name);
    return name;
  }

  private void openDoor(Channel channel, String tokenName) throws IOException {
    channel.exchangeDeclare(
        door, BuiltinExchangeType.DIRECT, true, true, Map.of("alternate-exchange", QUEUES));
    channel.queueBind(tokenName, door, "");
    channel.exchangeBind(door, PodExchange.NAME, queue);
  }

  /** A token on a lost node stays until it is deleted. */
  private void deleteOldToken(AmqpConnection connection) throws IOException {
    if (token != null) {
      connection.deleteQueueWithoutWaiting(token.name());
      token = null;
    }
  }
}
