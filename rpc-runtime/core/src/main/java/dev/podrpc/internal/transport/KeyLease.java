package dev.podrpc.internal.transport;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One pod's hold on a set of names. No two leases hold a name at once. When a pod has been without
 * the broker for longer than its lease, all its names become free together.
 */
public interface KeyLease {
  /** How a claim ended. */
  enum Claim {
    WON,
    /** Another lease holds the name. */
    TAKEN,
    /** The broker could not be asked. */
    UNAVAILABLE
  }

  /** The user of a lease. It must not block. */
  interface Holder {
    /** The reply to a caller who asks for a name's owner, or null to send none. */
    byte @Nullable [] answer(String name);

    /** Every name that was won has been lost. New ones can be claimed. */
    void lostAll();
  }

  /** Claims a name that this lease does not hold. Claims and releases take effect in order. */
  void claim(String name, Consumer<Claim> done);

  /** {@code done} runs when the name is free, or when that has to wait for the broker. */
  void release(String name, Runnable done);

  /** Whether it is certain that no other lease can have won this one's names by now. */
  boolean isCertain();

  /** Why names cannot be claimed, or null if they can. */
  @Nullable BrokerProblem problem();

  /** Waits until there is no problem, the broker refuses, or the deadline. Returns the problem. */
  @Nullable BrokerProblem awaitReady(long deadline);

  /** Frees every name, if that can be done by the deadline, and disconnects. */
  void close(long deadline);
}
