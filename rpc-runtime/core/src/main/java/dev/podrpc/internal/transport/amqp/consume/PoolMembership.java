package dev.podrpc.internal.transport.amqp.consume;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.DAYS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.Channel;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.PodExchange;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Future;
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
  private static final long SETTLING_NANOS = MILLISECONDS.toNanos(20);

  /**
   * Finding the door gone leaves an error in the broker's log, so that answer is kept this long.
   */
  private static final long EMPTY_NANOS = SECONDS.toNanos(5);

  private static final String PREFIX = PodExchange.NAME + ".pool.";
  private static final String QUEUES = PREFIX + "queues";
  private static final int MAX_TRIES = 5;

  private final QueueSpec.Shared shared;
  private final String queue;
  private final String door;

  private @Nullable Channel joinedOn;
  private @Nullable String token;
  private volatile @Nullable String cancelledToken;
  private boolean wasLast;
  private long leftAt = System.nanoTime();
  private long emptyUntil = leftAt;
  private long wakesAt = leftAt;

  PoolMembership(QueueSpec spec) {
    shared = spec.shared();
    queue = spec.name();
    door = PREFIX + UUID.nameUUIDFromBytes(queue.getBytes(UTF_8));
  }

  /** The arguments of a pool's queues. Keys come and go, so one that nobody uses is removed. */
  static Map<String, Object> queueArguments(AmqpConnection connection) {
    return isDirect(connection) ? Map.of() : Map.of("x-expires", DAYS.toMillis(1));
  }

  boolean isJoinedOn(Channel channel) {
    return channel.equals(joinedOn) && (token == null || !token.equals(cancelledToken));
  }

  /** Joins the pool, whose queue must exist, for as long as this channel is open. */
  void join(AmqpConnection connection, Channel channel) throws IOException {
    PodExchange.declare(channel);
    emptyUntil = System.nanoTime();
    if (isDirect(connection)) {
      joinedOn = channel;
      channel.queueBind(queue, PodExchange.NAME, queue);
      return;
    }
    channel.exchangeDeclare(QUEUES, BuiltinExchangeType.DIRECT, true);
    channel.queueBind(queue, QUEUES, queue);
    if (!isJoinedOn(channel)) {
      deleteOldToken(connection);
      String name = PREFIX + "member." + UUID.randomUUID();
      token = name;
      joinedOn = channel;
      channel.queueDeclare(name, true, false, true, TemporaryQueue.ARGUMENTS);
      channel.basicConsume(name, true, (tag, message) -> {}, tag -> cancelledToken = name);
    }
    // If the last member leaves just now, the door goes before the token is bound to it.
    for (int i = 1; i < MAX_TRIES; i++) {
      if (connection.attempt(this::openDoor) == null) {
        return;
      }
    }
    openDoor(channel);
  }

  /** Leaves the pool, and returns true once that has settled. */
  boolean leave(AmqpConnection connection) throws IOException {
    Channel channel = joinedOn;
    if (channel != null) {
      if (isDirect(connection)) {
        wasLast = unbindIfAtMost(connection, 1);
      } else if (channel.isOpen() && isJoinedOn(channel)) {
        connection.attempt(spare -> spare.queueDelete(token));
        token = null;
      }
      deleteOldToken(connection);
      joinedOn = null;
      leftAt = System.nanoTime();
    }
    return System.nanoTime() - leftAt >= SETTLING_NANOS;
  }

  /** Whether no pod is in the pool, now that this one has left. */
  boolean isEmpty(AmqpConnection connection) throws IOException {
    if (isDirect(connection)) {
      return wasLast;
    }
    long now = System.nanoTime();
    if (emptyUntil - now <= 0
        && connection.attempt(spare -> spare.exchangeDeclarePassive(door)) != null) {
      emptyUntil = now + EMPTY_NANOS;
    }
    return emptyUntil - now > 0;
  }

  /** Has the pool's consumers looked at again. The longer their leaving takes, the less often. */
  void checkAgainSoon() {
    long now = System.nanoTime();
    if (now - wakesAt >= 0) {
      wakesAt = now + Math.max(SETTLING_NANOS, (now - leftAt) / 4);
      Future<?> unused = shared.scheduler().at(wakesAt, shared.wake());
    }
  }

  /** This pod no longer consumes one of the pool's queues. */
  void stopped(AmqpConnection connection) throws IOException {
    if (isDirect(connection)) {
      unbindIfAtMost(connection, 0);
    }
  }

  private void openDoor(Channel channel) throws IOException {
    channel.exchangeDeclare(
        door, BuiltinExchangeType.DIRECT, true, true, Map.of("alternate-exchange", QUEUES));
    channel.queueBind(token, door, "");
    channel.exchangeBind(door, PodExchange.NAME, queue);
  }

  /**
   * A token on a lost node stays until it is deleted. That node may be frozen, so this does not
   * wait.
   */
  private void deleteOldToken(AmqpConnection connection) throws IOException {
    if (token != null) {
      Channel spare = connection.openChannel();
      Future<?> unused =
          spare
              .asyncCompletableRpc(new AMQP.Queue.Delete.Builder().queue(token).build())
              .thenRun(() -> shared.scheduler().inBackground(() -> close(spare)));
      token = null;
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

  private static void close(Channel spare) {
    try {
      spare.abort();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  private static boolean isDirect(AmqpConnection connection) {
    return !connection.quirks().deadLetters();
  }
}
