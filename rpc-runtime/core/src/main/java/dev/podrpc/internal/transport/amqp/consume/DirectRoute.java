package dev.podrpc.internal.transport.amqp.consume;

import com.rabbitmq.client.Channel;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.PodExchange;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/**
 * A pool's route on the embedded broker, which cannot bind exchanges to each other. The queue is
 * bound directly, and its last consumer unbinds it.
 */
final class DirectRoute implements PoolRoute {
  private final String queue;
  private @Nullable Channel enteredOn;
  private boolean wasLast;

  DirectRoute(String queue) {
    this.queue = queue;
  }

  @Override
  public boolean isHeldOn(Channel channel) {
    return channel.equals(enteredOn);
  }

  @Override
  public boolean hasEntered() {
    return enteredOn != null;
  }

  @Override
  public void enter(AmqpConnection connection, Channel channel) throws IOException {
    enteredOn = channel;
    channel.queueBind(queue, PodExchange.NAME, queue);
  }

  @Override
  public void leave(AmqpConnection connection) throws IOException {
    wasLast = unbindIfAtMost(connection, 1);
    enteredOn = null;
  }

  @Override
  public boolean isGone(AmqpConnection connection) {
    return wasLast;
  }

  @Override
  public void consumerStopped(AmqpConnection connection) throws IOException {
    unbindIfAtMost(connection, 0);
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
}
