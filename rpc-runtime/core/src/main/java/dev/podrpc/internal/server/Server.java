package dev.podrpc.internal.server;

import dev.podrpc.internal.amqp.consume.ServerConnection;
import dev.podrpc.internal.contract.Flaws;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The queues that were given to one call of {@code serve}, with their connection and handlers. */
public final class Server {
  private static final Logger log = LoggerFactory.getLogger(Server.class);

  private final Map<String, Dispatcher> dispatchers;
  private final ServerConnection connection;
  private final ExecutorService handlerThreads;
  private final Flaws flaws;
  private final LiveCalls live;
  private final Duration closeTimeout;
  private volatile boolean closed;

  Server(
      Map<String, Dispatcher> dispatchers,
      ServerConnection connection,
      ExecutorService handlerThreads,
      LiveCalls live,
      Flaws flaws,
      Duration closeTimeout) {
    this.live = live;
    this.flaws = flaws;
    this.dispatchers = dispatchers;
    this.connection = connection;
    this.handlerThreads = handlerThreads;
    this.closeTimeout = closeTimeout;
  }

  public List<String> queues() {
    return List.copyOf(dispatchers.keySet());
  }

  /** What has gone wrong lately without stopping a queue. */
  public List<String> warnings() {
    List<String> warnings = new ArrayList<>(connection.warnings());
    warnings.addAll(flaws.all());
    dispatchers.forEach(
        (queue, dispatcher) -> {
          String warning = dispatcher.warning();
          if (warning != null) {
            warnings.add("queue \"" + queue + "\": " + warning);
          }
        });
    return warnings;
  }

  public ServerConnection connection() {
    return connection;
  }

  /** Leaves the shared queues for good, and waits until the broker has confirmed that. */
  public void drain() {
    connection.drain(System.nanoTime() + closeTimeout.toNanos());
  }

  /** Leaves all queues, finishes the requests that were taken, and disconnects. */
  public void close() {
    close(System.nanoTime() + closeTimeout.toNanos());
  }

  void close(long deadline) {
    // The last tenth of the time is kept for sending the replies.
    int unfinished = connection.leaveAndAwaitRequests(deadline - closeTimeout.toNanos() / 10);
    if (unfinished > 0) {
      log.warn("Closing {} with {} requests unfinished (closeTimeout)", queues(), unfinished);
    }
    live.endStreams();
    connection.close(deadline);
    dispatchers.values().forEach(Dispatcher::close);
    handlerThreads.shutdownNow();
    closed = true;
  }

  boolean isStuck() {
    return dispatchers.values().stream().anyMatch(dispatcher -> dispatcher.stuck() != null);
  }

  boolean isClosed() {
    return closed;
  }
}
