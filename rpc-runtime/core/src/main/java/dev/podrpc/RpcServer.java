package dev.podrpc;

import dev.podrpc.internal.server.Server;

/**
 * Contracts that are being served, from {@link RpcRuntime#serve}. It is thread-safe, recovers by
 * itself from any fault of the broker, and keeps the JVM alive until it is closed.
 */
public final class RpcServer implements AutoCloseable {
  private final Server server;

  RpcServer(Server server) {
    this.server = server;
  }

  /**
   * Stops taking requests from the shared queues for good, and keeps the pod's own queues, so that
   * its sessions can finish. Requests that the pod has already taken are still answered, and open
   * streams go on. From now on the runtime is not ready.
   *
   * <p>It returns once the broker has stopped sending and the actions of {@link RpcRuntime#onDrain}
   * have finished, or after the close timeout. A quorum queue goes on sending for up to a second.
   */
  public void drain() {
    server.drain();
  }

  /**
   * Whether the pod has left its shared queues, and has answered all that it took from them. No new
   * session can start after that.
   */
  public boolean isDrained() {
    return server.hasFinishedSharedWork();
  }

  /**
   * Stops taking requests, and gives those from shared queues that it has not started to other
   * pods. The others, and the streams that began on a shared queue, have the close timeout in which
   * to finish. Handlers that are still running then are interrupted, and the broker takes their
   * requests back. Streams that are still open end with an error.
   */
  @Override
  public void close() {
    server.close();
  }
}
