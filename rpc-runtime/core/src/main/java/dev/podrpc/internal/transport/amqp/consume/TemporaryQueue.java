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
 * How a pod's own queue, which goes with its consumer, is made.
 *
 * <p>An exclusive queue cannot be declared or deleted while its node is down, so its pod could not
 * come back on another node. This queue is durable and auto-delete, and has an exclusive consumer.
 * What is left of it on a lost node can be deleted, and a pod always does that first.
 */
final class TemporaryQueue {
  /** A queue that a broker has recovered from disk has no consumer, and so is not auto-deleted. */
  static final Map<String, Object> ARGUMENTS =
      Map.of("x-queue-type", "classic", "x-expires", 10_000);

  private final QueueSpec spec;
  private final Channel channel;
  private final boolean isDurable;
  private @Nullable CompletableFuture<?> deletion;

  TemporaryQueue(QueueSpec spec, AmqpConnection connection, Channel channel) {
    this.spec = spec;
    this.channel = channel;
    // The embedded broker has one node, and none of the arguments.
    isDurable = connection.quirks().deadLetters();
  }

  /**
   * Starts to delete what is left of the queue, and returns true once that is done. It does not
   * wait, since the answer takes as long as the cluster needs to give up on a frozen node. If
   * another pod has the queue, the broker closes the channel.
   */
  boolean isCleared() throws IOException {
    if (isDurable && deletion == null) {
      deletion =
          channel.asyncCompletableRpc(
              new AMQP.Queue.Delete.Builder().queue(spec.name()).ifUnused().build());
      Future<?> unused = deletion.whenComplete((answer, refusal) -> spec.shared().wake().run());
    }
    return deletion == null || (deletion.isDone() && !deletion.isCompletedExceptionally());
  }

  AMQP.Queue.DeclareOk declare() throws IOException {
    deletion = null;
    return channel.queueDeclare(
        spec.name(), isDurable, !isDurable, true, isDurable ? ARGUMENTS : Map.of());
  }
}
