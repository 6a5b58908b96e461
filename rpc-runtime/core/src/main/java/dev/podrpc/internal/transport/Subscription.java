package dev.podrpc.internal.transport;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Keeps the queues of one server served, and recovers from faults, until it is closed. */
public interface Subscription {
  /**
   * A queue's state.
   *
   * @param problem why the queue is not as its acceptor wants it, or null if it is
   * @param isIdle whether no request can still arrive, and all that have arrived are finished
   */
  record Status(boolean isConsuming, @Nullable BrokerProblem problem, boolean isIdle) {}

  /** How the connection is named in health reports. */
  String label();

  Status status(Acceptor queue);

  /** Null while the connection is open and not blocked. */
  @Nullable BrokerProblem connectionProblem();

  /** What works less well than it could. */
  List<String> warnings();

  /** The queues in the broker that it takes requests from, side queues included. */
  List<String> queuesInUse();

  /**
   * Serves a pool's queue too. It is forgotten once it has been left, and its requests are done.
   */
  void add(Acceptor pool);

  /** Acts on a change of {@link Acceptor#demand}. */
  void refresh();

  /** Waits until every queue is served, the broker refuses, or the deadline. Null means served. */
  @Nullable BrokerProblem awaitServing(long deadline);

  /** Waits until no more can arrive from the queues that are not wanted, or until the deadline. */
  void awaitLeaving(long deadline);

  /** Waits until all requests are finished, or until the deadline. Returns how many are not. */
  int awaitFinished(long deadline);

  /**
   * Writes the last replies, if that can be done by the deadline, and disconnects. The broker takes
   * back the requests that are unfinished.
   */
  void close(long deadline);
}
