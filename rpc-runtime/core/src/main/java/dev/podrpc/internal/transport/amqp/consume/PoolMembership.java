package dev.podrpc.internal.transport.amqp.consume;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.Channel;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.PodExchange;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One pod's place in a pool. The pool's queue outlasts its pods, so that no request is lost with
 * them. But callers have a route to it only while it has a member.
 *
 * <p>That route passes the pool's <i>door</i>, an auto-delete exchange. Each member binds an empty
 * queue of its own, a <i>token</i>, to the door. No request matches those bindings, so the door's
 * alternate exchange gets them all, and puts them in the pool's queue. The broker removes the door
 * with the last token, whether its pod left or died.
 *
 * <p>The embedded broker cannot bind exchanges to each other. There the queue is bound directly,
 * and its last consumer unbinds it.
 *
 * <p>Only the reconnect loop's thread uses this.
 */
final class PoolMembership {
  /** How long the broker gets to queue the requests that it routed just before a pod left. */
  static final long SETTLING_NANOS = MILLISECONDS.toNanos(20);

  private static final String PREFIX = PodExchange.NAME + ".pool.";
  private static final String QUEUES = PREFIX + "queues";
  private static final int MAX_TOKENS = 16;
  private static final int MAX_TRIES = 5;

  private final String queue;
  private final String door;

  /** A token on a node that was lost stays until it is deleted, so earlier ones are kept too. */
  private final Deque<String> tokens = new ArrayDeque<>();

  private @Nullable Channel joinedOn;
  private boolean wasLast;
  private long leftAt = System.nanoTime();

  PoolMembership(String queue) {
    this.queue = queue;
    door = PREFIX + UUID.nameUUIDFromBytes(queue.getBytes(UTF_8));
  }

  /** The arguments of a pool's queues. Keys come and go, so one that nobody uses is removed. */
  static Map<String, Object> queueArguments(AmqpConnection connection) {
    return isDirect(connection) ? Map.of() : Map.of("x-expires", DAYS.toMillis(1));
  }

  /** Joins the pool, whose queue must exist, for as long as this channel is open. */
  void join(AmqpConnection connection, Channel channel) throws IOException {
    PodExchange.declare(channel);
    if (isDirect(connection)) {
      joinedOn = channel;
      channel.queueBind(queue, PodExchange.NAME, queue);
      return;
    }
    channel.exchangeDeclare(QUEUES, BuiltinExchangeType.DIRECT, true);
    channel.queueBind(queue, QUEUES, queue);
    if (!channel.equals(joinedOn)) {
      joinedOn = channel;
      if (tokens.size() == MAX_TOKENS) {
        tokens.removeFirst();
      }
      tokens.addLast(PREFIX + "member." + UUID.randomUUID());
      channel.queueDeclare(tokens.getLast(), true, false, true, TemporaryQueue.ARGUMENTS);
      channel.basicConsume(tokens.getLast(), true, (tag, message) -> {}, tag -> {});
    }
    // If the last member leaves just now, the door goes before the token is bound to it.
    for (int i = 1; i < MAX_TRIES; i++) {
      if (connection.attempt(this::openDoor) == null) {
        return;
      }
    }
    openDoor(channel);
  }

  private void openDoor(Channel channel) throws IOException {
    channel.exchangeDeclare(
        door, BuiltinExchangeType.DIRECT, true, true, Map.of("alternate-exchange", QUEUES));
    channel.queueBind(tokens.getLast(), door, "");
    channel.exchangeBind(door, PodExchange.NAME, queue);
  }

  /** Leaves the pool, and returns true once that has settled. */
  boolean leave(AmqpConnection connection) throws IOException {
    if (isDirect(connection) && joinedOn != null) {
      wasLast = unbindIfAtMost(connection, 1);
    }
    for (; !tokens.isEmpty(); tokens.removeLast()) {
      connection.attempt(spare -> spare.queueDelete(tokens.getLast()));
    }
    if (joinedOn != null) {
      joinedOn = null;
      leftAt = System.nanoTime();
    }
    return System.nanoTime() - leftAt >= SETTLING_NANOS;
  }

  /** Whether no pod is in the pool, now that this one has left. */
  boolean isEmpty(AmqpConnection connection) throws IOException {
    return isDirect(connection)
        ? wasLast
        : connection.attempt(spare -> spare.exchangeDeclarePassive(door)) != null;
  }

  /** This pod no longer consumes one of the pool's queues. */
  void stopped(AmqpConnection connection) throws IOException {
    if (isDirect(connection)) {
      unbindIfAtMost(connection, 0);
    }
  }

  private boolean unbindIfAtMost(AmqpConnection connection, int consumers) throws IOException {
    int[] count = {0};
    connection.attempt(
        spare -> {
          count[0] = spare.queueDeclarePassive(queue).getConsumerCount();
          if (count[0] <= consumers) {
            spare.queueUnbind(queue, PodExchange.NAME, queue);
          }
        });
    return count[0] <= consumers;
  }

  private static boolean isDirect(AmqpConnection connection) {
    return !connection.quirks().deadLetters();
  }
}
