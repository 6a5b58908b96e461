package dev.podrpc.internal.transport;

/** Where a request goes. */
public record Address(String queue, Kind kind) {
  /** Who takes requests from the queue. */
  public enum Kind {
    /** Any one of the pods that share it. */
    SHARED,
    /** The one pod that owns it. */
    POD,
    /** The caller knows only the queue's name. */
    UNKNOWN,
    /** Every pod of the queue answers with a report of itself. */
    EVERY_POD
  }

  public boolean isPerPod() {
    return kind == Kind.POD;
  }
}
