package dev.podrpc.internal.transport.amqp.publish;

import com.rabbitmq.client.Channel;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import java.io.IOException;

/** An AMQP channel that is set up to publish one kind of request. It lasts for one connection. */
interface RequestChannel {
  /** Sets up a new channel. */
  interface Factory {
    RequestChannel open(AmqpConnection connection, Channel channel, PendingRequests pending)
        throws IOException;
  }

  /** Writes one request. It is called on the writer's thread. */
  void publish(PendingRequest request, OutboundRequest content, boolean mayPack) throws IOException;

  /**
   * Writes something about a request that has been sent, if requests of this kind have any such
   * thing. It is called on the writer's thread. It returns the size of any items.
   */
  default int followUp(Outgoing item) throws IOException {
    return 0;
  }

  /**
   * Writes the requests that {@link #publish} has held back. It is called on the writer's thread,
   * when no more are waiting.
   */
  default void endBatch() throws IOException {}

  /** Asks to be told when pods are back. It is called on the reconnect loop's thread. */
  default void listenForPods() throws IOException {}

  /** Publishes on a new AMQP channel from now on. It is called on the writer's thread. */
  default void renew() throws IOException {}
}
