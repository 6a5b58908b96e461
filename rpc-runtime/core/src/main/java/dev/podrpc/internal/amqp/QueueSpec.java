package dev.podrpc.internal.amqp;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A queue to serve.
 *
 * @param ackBatch how many finished requests may wait for one ack
 * @param exchange an existing exchange to bind it to, with its own name as key
 * @param intake takes each request on the connection's thread, and must not block
 */
public record QueueSpec(
    String name,
    Kind kind,
    int prefetch,
    int ackBatch,
    @Nullable String exchange,
    Consumer<Incoming> intake) {
  /** How a queue is declared. */
  public enum Kind {
    /** Durable, with no arguments, as Go's servers declare it. */
    SHARED,
    QUORUM,
    /** Exclusive and auto-delete: it has one owner, and goes with it. */
    PER_POD
  }
}
