package dev.podrpc.internal.amqp.consume;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A queue to serve.
 *
 * @param ackBatch how many finished requests may wait to be acknowledged together
 * @param consumerTimeout how long the broker lets a request go without an ack
 * @param exchange an existing exchange to bind the queue to, with its own name as the key
 */
public record QueueSpec(
    String name,
    Kind kind,
    int prefetch,
    int ackBatch,
    Duration consumerTimeout,
    @Nullable String exchange,
    Receiver receiver) {
  /** How a queue is declared if it does not exist. */
  public enum Kind {
    /** Durable, with no arguments, as Go services declare it. */
    SHARED,
    /** Shared, and replicated across the nodes of a cluster. */
    QUORUM,
    /** Exclusive and auto-delete: it has one owner, and is deleted when that owner leaves. */
    PER_POD
  }

  /** What handles the queue's requests. */
  public interface Receiver {
    /** Takes a request, on the thread that reads the socket. */
    void receive(InboundRequest request);

    /** Returns the error to send in place of a reply that the broker has refused. */
    byte[] replyRefused(String cause);

    /** Why no request can be handled at the moment, or null if they can. */
    @Nullable String stuck();
  }

  boolean isPerPod() {
    return kind == Kind.PER_POD;
  }
}
