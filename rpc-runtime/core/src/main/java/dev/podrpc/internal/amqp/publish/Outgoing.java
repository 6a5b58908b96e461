package dev.podrpc.internal.amqp.publish;

/** Something that waits for a publisher's writer thread. */
sealed interface Outgoing permits PendingRequest, Outgoing.Cancel {
  /**
   * Tells the pods of a queue that a request which was sent is no longer wanted. It goes under that
   * request's permit.
   */
  record Cancel(String queue, String correlationId, long deadline) implements Outgoing {}
}
