package dev.podrpc.internal.contract;

/** How a key chooses the pod of a call. */
public enum KeyKind {
  /** The pod that owns it. */
  SESSION,
  /** The pod that owns it, or else any pod, which becomes its owner. */
  SESSION_OR_NEW,
  /** Any pod in its pool. */
  POOL,
  /** Any pod in its pool, or else any pod. */
  POOL_OR_ANY;

  public boolean isSession() {
    return this == SESSION || this == SESSION_OR_NEW;
  }

  /** Whether a call goes to the shared queue when no pod has its key. */
  public boolean usesSharedQueue() {
    return this == SESSION_OR_NEW || this == POOL_OR_ANY;
  }
}
