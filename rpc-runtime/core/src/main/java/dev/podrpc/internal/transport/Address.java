package dev.podrpc.internal.transport;

/**
 * Where a request goes.
 *
 * @param home the queue that a pool or a key belongs to. For other kinds it is {@code queue}. Pods
 *     are told of cancellations under this name, and breakers are named after it.
 */
public record Address(String queue, Kind kind, String home) {
  /** Who takes requests from the queue. */
  public enum Kind {
    /** Any one of the pods that share it. */
    SHARED,
    /** The one pod that owns it. */
    POD,
    /** Any one of the pods that share it. It can be reached only while there is one. */
    POOL,
    /** It is not a queue, but a name in a {@link KeyLease}, whose holder answers. */
    KEY,
    /** It is not a queue, but an exchange, which gives an event to every subscription. */
    EXCHANGE,
    /** The caller knows only the queue's name. */
    UNKNOWN,
    /** Every pod of the queue answers with a report of itself. */
    EVERY_POD
  }

  public Address(String queue, Kind kind) {
    this(queue, kind, queue);
  }

  public boolean isPerPod() {
    return kind == Kind.POD;
  }

  public boolean isPool() {
    return kind == Kind.POOL;
  }
}
