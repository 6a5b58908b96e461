package dev.podrpc;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.contract.KeyNames;
import dev.podrpc.internal.server.OwnedKeys;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.wire.Text;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.LongSupplier;

/**
 * The session keys that this pod owns, from {@link RpcRuntime#sessions}. A key has at most one
 * owner among the pods of a queue, and calls with that {@link dev.podrpc.annotation.SessionKey} go
 * to it. It is thread-safe. A key is any text of up to 512 characters, and each method throws
 * {@link IllegalArgumentException} for a longer one.
 */
public final class RpcSessions {
  private final OwnedKeys keys;
  private final LongSupplier deadline;

  RpcSessions(OwnedKeys keys, LongSupplier deadline) {
    this.keys = keys;
    this.deadline = deadline;
  }

  /**
   * Makes this pod the key's owner, and waits for the broker to agree.
   *
   * @return true if this pod owns the key, and false if another does
   * @throws IllegalStateException if the pod does not serve the contract, is draining, or is at
   *     {@code maxKeys}
   * @throws BrokerUnavailableException if the broker cannot be asked
   */
  public boolean claim(String key) {
    OwnedKeys.Result result = keys.claim(KeyNames.check(key), deadline.getAsLong());
    return switch (result) {
      case OWNED -> true;
      case TAKEN -> false;
      case NOT_SERVED -> throw refusal(key, "it serves no method with a @SessionKey on that queue");
      case DRAINING -> throw refusal(key, "it is draining");
      case FULL -> throw refusal(key, "it owns " + keys.limit() + " already (maxKeys)");
      case NO_BROKER -> {
        BrokerProblem problem = keys.problem();
        throw new BrokerUnavailableException(
            "RpcSessions.claim",
            keys.queue(),
            problem == null ? "the broker did not answer" : problem.text(),
            false);
      }
    };
  }

  /** As {@link #claim(String)}. */
  public boolean claim(UUID key) {
    return claim(KeyNames.check(key));
  }

  /**
   * Gives up a key, if this pod owns it. No further handler starts for it here. Another pod can own
   * it when this returns or, if other handlers of the key are running, when they have finished. Its
   * open streams go on, and do not hold the key.
   */
  public void release(String key) {
    keys.release(KeyNames.check(key), deadline.getAsLong());
  }

  /** As {@link #release(String)}. */
  public void release(UUID key) {
    release(KeyNames.check(key));
  }

  /**
   * Whether this pod is certain to own a key now. It does no I/O. It is false while the pod has not
   * heard from the broker for {@code keyLease}, even if the key then turns out to be safe.
   */
  public boolean owns(String key) {
    return keys.owns(KeyNames.check(key));
  }

  /** As {@link #owns(String)}. */
  public boolean owns(UUID key) {
    return owns(KeyNames.check(key));
  }

  /** The keys that this pod has claimed, and has neither released nor been found to have lost. */
  public Set<String> keys() {
    return keys.keys();
  }

  /**
   * Adds a listener for each key that is lost because this pod was away for longer than {@code
   * keyLease}. It runs on one of the runtime's threads, and what it throws is logged. It is not
   * told of keys that are released, or that go when the server closes.
   */
  public void onLost(Consumer<String> listener) {
    keys.onLost(requireNonNull(listener, "listener"));
  }

  private IllegalStateException refusal(String key, String why) {
    return new IllegalStateException(
        "the pod cannot claim the key "
            + Text.quote(key)
            + " of "
            + keys.queue()
            + ", because "
            + why);
  }
}
