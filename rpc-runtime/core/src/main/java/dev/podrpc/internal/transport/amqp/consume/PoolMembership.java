package dev.podrpc.internal.transport.amqp.consume;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.rabbitmq.client.Channel;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.PodExchange;
import java.io.IOException;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * One pod's place in a pool. The pool's queue outlasts its pods, so that no request is lost with
 * them. But callers have a {@linkplain PoolRoute route} to it only while it has a member.
 *
 * <p>Only the reconnect loop's thread uses this.
 */
final class PoolMembership {
  /** How long the broker gets to queue the requests that it routed just before a pod left. */
  private static final long SETTLING_NANOS = MILLISECONDS.toNanos(20);

  /** Asks the broker whether requests are waiting in a queue. */
  interface BacklogCheck {
    boolean hasBacklog() throws IOException;
  }

  private final QueueSpec spec;
  private @Nullable PoolRoute route;
  private long leftAt = System.nanoTime();
  private long wakesAt = leftAt;

  PoolMembership(QueueSpec spec) {
    this.spec = spec;
  }

  boolean isJoinedOn(Channel channel) {
    return route != null && route.isHeldOn(channel);
  }

  /** Joins the pool, whose queue must exist, for as long as this channel is open. */
  void join(AmqpConnection connection, Channel channel) throws IOException {
    PodExchange.declare(channel);
    route(connection).enter(connection, channel);
  }

  void leave(AmqpConnection connection) throws IOException {
    if (route != null && route.hasEntered()) {
      route.leave(connection);
      leftAt = System.nanoTime();
    }
  }

  /**
   * Leaves the pool, and says whether a consumer may stop now. The last pod of a pool first takes
   * what is in the queue, so that no caller waits in vain.
   */
  boolean isReadyToStop(AmqpConnection connection, BacklogCheck queue) throws IOException {
    leave(connection);
    if (System.nanoTime() - leftAt >= SETTLING_NANOS
        && !(queue.hasBacklog() && route(connection).isGone(connection))) {
      return true;
    }
    checkAgainSoon();
    return false;
  }

  /** This pod no longer consumes one of the pool's queues. */
  void stopped(AmqpConnection connection) throws IOException {
    route(connection).consumerStopped(connection);
  }

  /** Has the pool's consumers looked at again. The longer their leaving takes, the less often. */
  private void checkAgainSoon() {
    long now = System.nanoTime();
    if (now - wakesAt >= 0) {
      wakesAt = now + Math.max(SETTLING_NANOS, (now - leftAt) / 4);
      Future<?> unused = spec.shared().scheduler().at(wakesAt, spec.shared().wake());
    }
  }

  private PoolRoute route(AmqpConnection connection) {
    if (route == null) {
      route = PoolRoute.of(connection, spec.name());
    }
    return route;
  }
}
