package dev.podrpc.internal.server;

import dev.podrpc.internal.contract.KeyKind;

/** Decides whether this pod is the right one for a request of a method that has a key. */
record Placement(KeyKind kind, OwnedKeys keys, JoinedPools pools, boolean isOnSharedQueue) {
  /** Whether the method's requests on this queue are those for keys with no owner. */
  boolean createsKeys() {
    return kind == KeyKind.SESSION_OR_NEW && isOnSharedQueue;
  }

  /** Whether they are those for existing keys, and the method gets new ones on another queue. */
  boolean leavesNewKeysToSharedQueue() {
    return kind == KeyKind.SESSION_OR_NEW && !isOnSharedQueue;
  }

  boolean hasRoom() {
    return !createsKeys() || keys.hasRoom();
  }

  /** Whether a call's handler may start now. It may wait for the broker, to claim the key. */
  boolean admits(ServerCall call, String key) {
    if (kind.isSession()) {
      return (!createsKeys()
              || (!keys.isBeingLost(key)
                  && keys.claimForCall(key, call.givesUpAt()) == OwnedKeys.Result.OWNED))
          && keys.enter(key, call);
    }
    // A pool that is left may have no other pod, and nobody could send a one-way request again.
    return pools.contains(key)
        || (call.spillway().queue().isPool()
            ? !call.exchange().wantsReply()
            : kind == KeyKind.POOL_OR_ANY);
  }
}
