package dev.podrpc.internal.transport.amqp.publish;

import dev.podrpc.internal.transport.amqp.PodExchange;
import java.util.Map;

/** Something that waits for a publisher's writer thread. */
sealed interface Outgoing permits PendingRequest, Outgoing.Again, Outgoing.Signal, Outgoing.WakeUp {
  /** Has the writer end a batch, because something that it held back can go now. */
  record WakeUp() implements Outgoing {}

  /** A request whose pack was refused. It goes by itself, under the permit that it has. */
  record Again(PendingRequest request, OutboundRequest content) implements Outgoing {}

  /**
   * A control message about a request that has been sent. It goes under that request's permit.
   *
   * @param queue a pod's control queue, or with {@code viaExchange} a key of the {@link
   *     PodExchange}
   */
  record Signal(
      String type,
      String queue,
      boolean viaExchange,
      String correlationId,
      Map<String, Object> headers)
      implements Outgoing {}
}
