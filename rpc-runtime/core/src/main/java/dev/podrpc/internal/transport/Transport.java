package dev.podrpc.internal.transport;

import dev.podrpc.internal.thread.ByteBudget;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Carries calls between processes. No method of this package waits, unless it says so. */
public interface Transport {
  /**
   * Starts the calling side, which connects in the background.
   *
   * @param memory what the requests that have not been written count against
   */
  ClientTransport connect(ByteBudget memory, ClientTransport.Listener listener);

  /**
   * Starts to serve some queues, and connects in the background.
   *
   * @param names the queues under whose names a search for pods finds this server
   * @param report its answer to such a search
   * @param memory what the requests that it takes, and its unwritten replies, count against
   */
  Subscription serve(
      List<Acceptor> queues, Set<String> names, Supplier<byte[]> report, PodMemory memory);

  /** Starts a lease that outlives a lost connection for so long, and connects in the background. */
  KeyLease lease(Duration duration, KeyLease.Holder holder);
}
