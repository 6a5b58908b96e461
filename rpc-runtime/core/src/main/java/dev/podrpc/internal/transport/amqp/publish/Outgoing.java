package dev.podrpc.internal.transport.amqp.publish;

import dev.podrpc.internal.transport.amqp.PodExchange;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/** Something that waits for a publisher's writer thread. */
sealed interface Outgoing
    permits PendingRequest, Outgoing.Again, Outgoing.Signal, Outgoing.Items, Outgoing.WakeUp {
  /** Has the writer end a batch, because something that it held back can go now. */
  record WakeUp() implements Outgoing {}

  /** A request whose pack was refused. It goes by itself, under the permit that it has. */
  record Again(PendingRequest request, OutboundRequest content) implements Outgoing {}

  /**
   * A control message about a request that has been sent. It goes under that request's permit.
   *
   * @param queue a pod's control queue, or with {@code viaExchange} a key of the {@link
   *     PodExchange}
   * @param packBytes the size of the largest pack that it may travel in, or zero for none
   * @param body a part of a stream, or else an empty object that shows the call's encoding
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Signal(
      String type,
      String queue,
      boolean viaExchange,
      String correlationId,
      Map<String, Object> headers,
      int packBytes,
      byte[] body)
      implements Outgoing {
    static Signal toPodsOf(
        String key, String type, String correlationId, Map<String, Object> headers) {
      return new Signal(type, key, true, correlationId, headers, 0, new byte[0]);
    }
  }

  /** The items of a caller's stream that are ready. {@code parts} is asked once. */
  record Items(PendingRequest request, Supplier<List<Signal>> parts) implements Outgoing {}
}
