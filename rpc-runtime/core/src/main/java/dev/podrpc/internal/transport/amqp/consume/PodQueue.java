package dev.podrpc.internal.transport.amqp.consume;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import dev.podrpc.internal.transport.amqp.BrokerQuirks;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/**
 * How a queue that belongs to one pod is made.
 *
 * <p>An exclusive queue cannot be declared or deleted while its node is down, so its pod could not
 * come back on another node. This queue is durable and auto-delete, with an exclusive consumer. So
 * it too has one owner, and goes when that owner does. What is left of it on a lost node can be
 * deleted, and the pod always does that first.
 */
final class PodQueue {
  /** A queue that a broker has recovered from disk has no consumer, and so is not auto-deleted. */
  private static final Map<String, Object> ARGUMENTS =
      Map.of("x-queue-type", "classic", "x-expires", 10_000);

  private final Channel channel;
  private final String name;
  private final boolean isDurable;
  private final Runnable wake;
  private @Nullable CompletableFuture<?> deletion;

  PodQueue(Channel channel, String name, BrokerQuirks quirks, Runnable wake) {
    this.channel = channel;
    this.name = name;
    this.wake = wake;
    isDurable =
        quirks.deadLetters(); // The embedded broker has one node, and none of the arguments.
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
              new AMQP.Queue.Delete.Builder().queue(name).ifUnused().build());
      Future<?> unused = deletion.thenRun(wake);
    }
    return deletion == null || (deletion.isDone() && !deletion.isCompletedExceptionally());
  }

  AMQP.Queue.DeclareOk declare() throws IOException {
    deletion = null;
    return channel.queueDeclare(
        name, isDurable, !isDurable, true, isDurable ? ARGUMENTS : Map.of());
  }
}
