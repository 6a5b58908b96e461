package dev.podrpc.internal.amqp.consume;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A queue to serve.
 *
 * @param ackBatch how many finished requests may wait to be acknowledged together
 * @param exchange an existing exchange to bind the queue to, with its own name as the key
 * @param receiver is given each request on the thread that reads the socket, and must not block
 */
public record QueueSpec(
    String name,
    Kind kind,
    int prefetch,
    int ackBatch,
    @Nullable String exchange,
    Consumer<InboundRequest> receiver) {
  /** How a queue is declared. */
  public enum Kind {
    /** Durable, with no arguments, as Go services declare it. */
    SHARED,
    /** Shared, and replicated across the nodes of a cluster. */
    QUORUM,
    /** Exclusive and auto-delete: it has one owner, and is deleted when that owner leaves. */
    PER_POD
  }
}
