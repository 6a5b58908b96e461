package dev.podrpc;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.server.EventQueue;
import dev.podrpc.internal.server.Server;

/**
 * Events that are being received, from {@link RpcRuntime#subscribe} or {@link
 * RpcRuntime#subscribeEachPod}. It is thread-safe, recovers by itself from any fault of the broker,
 * and keeps the JVM alive until it is closed.
 */
public final class RpcSubscription implements AutoCloseable {
  private final Server server;
  private final EventQueue queue;

  RpcSubscription(Server server, EventQueue queue) {
    this.server = server;
    this.queue = queue;
  }

  /**
   * Adds an action that runs whenever this pod may have missed events, once they are flowing again.
   * So a cache that it clears stays correct. It runs on one of the runtime's threads, and what it
   * throws is logged. It is for lost connections, so a durable subscription never runs it. The
   * broker does not report a deleted exchange, whose events are missed for up to 10 seconds.
   */
  public void onMissed(Runnable action) {
    queue.onMissed(requireNonNull(action, "action"));
  }

  /**
   * Stops taking events, and gives the running handlers the close timeout in which to finish. A
   * durable queue stays in the broker, and keeps the events for its other pods or for the next.
   */
  @Override
  public void close() {
    server.close();
  }
}
