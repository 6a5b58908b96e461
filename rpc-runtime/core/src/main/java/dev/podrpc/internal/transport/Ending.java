package dev.podrpc.internal.transport;

/** Why an exchange ended without a reply, as far as the transport can tell. */
public sealed interface Ending {
  /** A message came, but it was too large or could not be read. */
  record Unreadable(String cause) implements Ending {}

  /** The requests that wait to be written have used up their memory, so this one was not taken. */
  record BufferFull(long limit) implements Ending {}

  /** The broker was down or blocking. {@code sent} is false if the request never left. */
  record NoBroker(String cause, boolean sent) implements Ending {}

  /** The request's headers or its body are too large for the broker. */
  record Unsendable(String cause) implements Ending {}

  /** The endings that need no details. */
  enum Plain implements Ending {
    /** The broker has stored a request that gets no reply. */
    STORED,
    /** The request's queue does not exist. */
    NO_QUEUE,
    /** The request was sent, and its deadline passed with no reply. */
    TIMED_OUT,
    /** In a pod: the caller no longer waits. The pod still has to close the exchange. */
    CANCELLED,
    /** In a pod: the broker has the request again, and will deliver it later. */
    GIVEN_BACK
  }
}
