package dev.podrpc.internal.server;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.contract.KeyKind;
import dev.podrpc.internal.transport.ServerExchange;
import dev.podrpc.internal.wire.ErrorReason;
import dev.podrpc.internal.wire.Text;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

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

  /**
   * Returns null if a call's handler may start now, and otherwise what takes the place of its
   * result. It may wait for the broker, to claim the key.
   */
  @Nullable CompletionStage<?> admit(
      ServerCall call, @Nullable Object[] arguments, Forwarder forwarder) {
    var descriptor = call.method().descriptor();
    String key;
    try {
      key = requireNonNull(descriptor.key()).in(arguments);
    } catch (IllegalArgumentException e) {
      return turnAway(call, ErrorReason.BAD_REQUEST, String.valueOf(e.getMessage()));
    }
    if (isHere(call, key)) {
      return null;
    }
    ServerExchange exchange = call.exchange();
    return exchange.wantsReply()
        ? turnAway(
            call, ErrorReason.KEY_NOT_HERE, "this pod does not have the key " + Text.quote(key))
        : forwarder.forward(descriptor, key, exchange.request(), exchange.headers());
  }

  /** It ends the call first, so that no interceptor can change the answer. */
  private static CompletionStage<?> turnAway(ServerCall call, ErrorReason reason, String message) {
    call.end(null, () -> call.answers().refusal(reason, message));
    return CompletableFuture.failedFuture(new CancellationException(message));
  }

  private boolean isHere(ServerCall call, String key) {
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
