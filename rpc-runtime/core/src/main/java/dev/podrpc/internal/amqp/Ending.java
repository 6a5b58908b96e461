package dev.podrpc.internal.amqp;

/** How a request ended, as far as the transport knows. */
public sealed interface Ending {
  /** A message came back with the request's correlation id. */
  @SuppressWarnings("ArrayRecordComponent")
  record Replied(byte[] message) implements Ending {}

  /** The broker was down or blocking. {@code sent} is false if the request never left. */
  record NoBroker(String cause, boolean sent) implements Ending {}

  /** The client could not frame the request. */
  record Unsendable(String cause) implements Ending {}

  /** The endings that carry nothing. */
  enum Plain implements Ending {
    /** The broker has stored a delayed request. */
    CONFIRMED,
    NO_QUEUE,
    TIMED_OUT,
    ABANDONED
  }
}
