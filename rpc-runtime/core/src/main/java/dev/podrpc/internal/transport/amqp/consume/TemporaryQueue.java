package dev.podrpc.internal.transport.amqp.consume;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * How a queue that goes with its last consumer is made: a pod's own, or a pool's.
 *
 * <p>An exclusive queue cannot be declared or deleted while its node is down, so its pod could not
 * come back on another node. This queue is durable and auto-delete, and a pod's own has an
 * exclusive consumer. What is left of it on a lost node can be deleted, and a pod always does that
 * first.
 */
final class TemporaryQueue {
  /** A queue that a broker has recovered from disk has no consumer, and so is not auto-deleted. */
  private static final Map<String, Object> ARGUMENTS =
      Map.of("x-queue-type", "classic", "x-expires", 10_000);

  private final QueueSpec spec;
  private final AmqpConnection connection;
  private final Channel channel;
  private final boolean isDurable;
  private Channel deleting;
  private @Nullable CompletableFuture<?> deletion;

  TemporaryQueue(QueueSpec spec, AmqpConnection connection, Channel channel) {
    this.spec = spec;
    this.connection = connection;
    this.channel = channel;
    deleting = channel;
    // The embedded broker has one node, and none of the arguments.
    isDurable = connection.quirks().deadLetters();
  }

  /**
   * Starts to delete what is left of the queue, and returns true once that is done. It does not
   * wait, since the answer takes as long as the cluster needs to give up on a frozen node. If
   * another pod has the queue, the broker closes the channel. That is usual for a pool, which uses
   * a spare one.
   */
  boolean isCleared() throws IOException {
    if (isDurable && deletion == null) {
      deleting = spec.isPool() ? connection.openChannel() : channel;
      deletion =
          deleting.asyncCompletableRpc(
              new AMQP.Queue.Delete.Builder().queue(spec.name()).ifUnused().build());
      Future<?> unused = deletion.whenComplete((answer, refusal) -> spec.shared().wake().run());
    }
    return deletion == null
        || (deletion.isDone() && (spec.isPool() || !deletion.isCompletedExceptionally()));
  }

  AMQP.Queue.DeclareOk declare() throws IOException {
    close();
    return channel.queueDeclare(
        spec.name(),
        isDurable,
        !isDurable && spec.isPerPod(),
        true,
        isDurable ? ARGUMENTS : Map.of());
  }

  /** Forgets the last deletion, and closes its spare channel. */
  void close() throws IOException {
    if (!deleting.equals(channel) && deleting.isOpen()) {
      deleting.abort();
    }
    deletion = null;
  }
}
