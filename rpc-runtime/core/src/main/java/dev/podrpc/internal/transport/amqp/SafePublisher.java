package dev.podrpc.internal.transport.amqp;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.util.concurrent.CompletionException;

/**
 * Publishes without risking a channel that others depend on. If a message is over the broker's size
 * limit, the broker closes the channel, which would fail every other call on it. That limit cannot
 * be asked for. So a message that is larger than any before it on this connection goes alone, on a
 * spare channel. Only the connection's writer thread may use this.
 */
public final class SafePublisher {
  /** Publishes one message on the channel that it is given. */
  public interface Message {
    void publishOn(Channel channel) throws IOException;
  }

  private final AmqpConnection connection;
  private int largestAccepted = 4096;

  SafePublisher(AmqpConnection connection) {
    this.connection = connection;
  }

  /** Throws {@link IllegalArgumentException} if the broker refuses the message for its size. */
  public void publish(Channel usual, int bytes, Message message) throws IOException {
    if (bytes <= largestAccepted) {
      message.publishOn(usual);
    } else {
      publishAlone(bytes, message);
    }
  }

  /**
   * Keeps a message behind those on its usual channel, even if it will go on a spare one. The
   * broker keeps order only within a channel.
   */
  public void keepOrder(Channel usual, int bytes) throws IOException {
    if (bytes > largestAccepted && usual.isOpen()) {
      // Cancelling no consumer is a round trip that changes nothing.
      connection.betweenBatches(
          () -> usual.rpc(new AMQP.Basic.Cancel.Builder().consumerTag("none").build()));
    }
  }

  /**
   * As {@link #publish}, but always on a spare channel. It waits until the broker has the message.
   */
  public void publishAlone(int bytes, Message message) throws IOException {
    connection.betweenBatches(() -> publishOnSpare(bytes, message));
  }

  private void publishOnSpare(int bytes, Message message) throws IOException {
    Channel spare = connection.openChannel();
    try {
      message.publishOn(spare);
      LinkCheck.roundTrip(spare).join();
      largestAccepted = Math.max(largestAccepted, bytes);
    } catch (CompletionException | ShutdownSignalException e) {
      ShutdownSignalException closed = spare.getCloseReason();
      if (closed != null
          && closed.getReason() instanceof AMQP.Channel.Close close
          && close.getReplyCode() == AMQP.PRECONDITION_FAILED) {
        throw new IllegalArgumentException("the broker refused it: " + close.getReplyText(), e);
      }
      throw new IOException(closed != null ? closed : e);
    } finally {
      spare.abort();
    }
  }
}
