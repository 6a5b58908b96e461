package dev.podrpc.internal.transport;

import org.jspecify.annotations.Nullable;

/**
 * The caller's side of a call. Closing it before it has ended tells the pod that the answer is no
 * longer wanted.
 */
public interface ClientExchange extends Exchange, Exchange.ItemInlet, Exchange.ItemOutlet {
  /** What its reply is known by, if that comes after the exchange has ended. */
  String id();

  /** The pod that has answered, or null if none has, or its reply does not name it. */
  default @Nullable Responder responder() {
    return null;
  }

  /** Why this side cannot hear from the pod now, or null if it can. */
  default @Nullable BrokerProblem problem() {
    return null;
  }

  /** The state of the request's queue a moment ago, or null if that is not known. */
  default @Nullable QueueState queueState() {
    return null;
  }

  /**
   * Ends the exchange because its deadline has come. The listener is told of a timeout, or else
   * that the fault lay with the broker.
   */
  void expire();

  /**
   * Whether the timeout of this exchange, which was sent at the given instant, says nothing new
   * about its target. That is so if this side could not have heard a reply, or if the request
   * travelled with another whose timeout has been counted. Ask only once.
   */
  boolean isTimeoutExcused(long sentAt);

  /** Says that timeouts have opened a breaker, in case the way to the broker is losing requests. */
  void suspectLoss();
}
