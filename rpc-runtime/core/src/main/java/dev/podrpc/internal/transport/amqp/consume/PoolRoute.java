package dev.podrpc.internal.transport.amqp.consume;

import static java.util.concurrent.TimeUnit.DAYS;

import com.rabbitmq.client.Channel;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.PodExchange;
import java.io.IOException;
import java.util.Map;

/**
 * The route from the {@link PodExchange} to a pool's queue, as one member sees it. The route exists
 * only while the pool has a member. Only the reconnect loop's thread uses this.
 */
interface PoolRoute {
  static PoolRoute of(AmqpConnection connection, String queue) {
    return connection.quirks().deadLetters() ? new DoorRoute(queue) : new DirectRoute(queue);
  }

  /** The arguments of a pool's queues. Keys come and go, so one that nobody uses is removed. */
  static Map<String, Object> queueArguments(AmqpConnection connection) {
    return connection.quirks().deadLetters() ? Map.of("x-expires", DAYS.toMillis(1)) : Map.of();
  }

  /** Whether this pod keeps the route open, through that channel. */
  boolean isHeldOn(Channel channel);

  /** Whether this pod has entered, and has not left since. */
  boolean hasEntered();

  /** Opens the route, and keeps it open for as long as the channel is. The queue must exist. */
  void enter(AmqpConnection connection, Channel channel) throws IOException;

  void leave(AmqpConnection connection) throws IOException;

  /** Whether no pod is in the pool, now that this one has left. */
  boolean isGone(AmqpConnection connection) throws IOException;

  /** This pod no longer consumes one of the pool's queues. */
  default void consumerStopped(AmqpConnection connection) throws IOException {}
}
