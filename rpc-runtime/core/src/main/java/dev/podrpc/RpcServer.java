package dev.podrpc;

import dev.podrpc.internal.amqp.Inbox;
import java.time.Duration;
import java.util.List;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Contracts that are being served, from {@link RpcRuntime#serve}. It is thread-safe, recovers by
 * itself from any fault of the broker, and keeps the JVM alive until it is closed.
 */
public final class RpcServer implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(RpcServer.class);

  private final List<String> queues;
  private final List<Dispatcher> dispatchers;
  private final Inbox inbox;
  private final Duration closeTimeout;
  private final Consumer<RpcServer> onClosed;

  RpcServer(
      List<Routes> routes, Parts parts, BooleanSupplier healthy, Consumer<RpcServer> onClosed) {
    this.queues = routes.stream().map(Routes::queue).toList();
    this.closeTimeout = parts.settings.closeTimeout;
    this.onClosed = onClosed;
    dispatchers = routes.stream().map(each -> new Dispatcher(each, parts)).toList();
    inbox =
        new Inbox(
            parts.broker,
            jobOf(queues),
            dispatchers.stream().map(Dispatcher::spec).toList(),
            healthy);
  }

  /**
   * Leaves the shared queues for good, and keeps the per-pod ones, so that a pod can see its
   * sessions out. What was taken is still answered. It returns once the broker sends no more, or
   * after the close timeout. The runtime is then not ready. A quorum queue goes on sending for up
   * to a second.
   */
  public void drain() {
    inbox.drain(System.nanoTime() + closeTimeout.toNanos());
  }

  /**
   * Leaves all queues, finishes what was taken and sends the replies, all within the close timeout.
   * Handlers that still run then are interrupted, and the broker takes their requests back.
   */
  @Override
  public void close() {
    close(System.nanoTime() + closeTimeout.toNanos());
  }

  void close(long deadline) {
    // The last tenth of the time is kept for sending the replies.
    int unfinished = inbox.finish(deadline - closeTimeout.toNanos() / 10);
    if (unfinished > 0) {
      log.warn("Closing {} with {} requests unfinished (closeTimeout)", queues, unfinished);
    }
    inbox.close(deadline);
    dispatchers.forEach(Dispatcher::close);
    onClosed.accept(this);
  }

  List<String> queues() {
    return queues;
  }

  Inbox inbox() {
    return inbox;
  }

  String job() {
    return jobOf(queues);
  }

  private static String jobOf(List<String> queues) {
    return "serves " + queues.get(0);
  }
}
