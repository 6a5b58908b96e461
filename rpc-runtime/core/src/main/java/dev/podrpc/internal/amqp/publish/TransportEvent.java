package dev.podrpc.internal.amqp.publish;

/** What happened to a request, as far as the connection can tell. */
public sealed interface TransportEvent {
  /**
   * A message came back with the request's correlation id. {@code isQuick} is the pod's word that
   * the method's requests may be packed.
   */
  @SuppressWarnings("ArrayRecordComponent")
  record Replied(byte[] message, boolean isQuick) implements TransportEvent {}

  /** A reply came, but it was too large or its AMQP headers could not be read. */
  record Unreadable(String cause) implements TransportEvent {}

  /** The requests that wait to be written have used up their memory, so this one was not taken. */
  record BufferFull(long limit) implements TransportEvent {}

  /** The broker was down or blocking. {@code sent} is false if the request never left. */
  record NoBroker(String cause, boolean sent) implements TransportEvent {}

  /** The request's headers are too large for AMQP, or its body is too large for the broker. */
  record Unsendable(String cause) implements TransportEvent {}

  /** The events that need no details. */
  enum Plain implements TransportEvent {
    /** The broker has stored a delayed request. */
    CONFIRMED,
    /** A request that gets many replies has had enough of them to give its result. */
    STARTED,
    /** The pod that sends a stream has not been heard from for too long. */
    SILENT,
    /** The broker returned the request, because its queue does not exist. */
    NO_QUEUE,
    /** The request was sent, and its deadline passed with no reply. */
    TIMED_OUT
  }
}
