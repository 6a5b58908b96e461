package dev.podrpc.internal.amqp.publish;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.Channel;
import dev.podrpc.internal.amqp.AmqpConnection;
import dev.podrpc.internal.amqp.BatchWriter;
import dev.podrpc.internal.amqp.BrokerOptions;
import dev.podrpc.internal.amqp.BrokerProblem;
import dev.podrpc.internal.amqp.ReconnectLoop;
import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.thread.Scheduler;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Publishes requests over one connection, and keeps track of each until it ends. Requests wait for
 * the first connection to open. After that, they fail at once whenever there is no connection.
 */
public final class RequestPublisher {
  private final ReconnectLoop loop;
  private final PendingRequests pending = new PendingRequests();
  private final AtomicBoolean started = new AtomicBoolean();
  private final AtomicBoolean sawTimeout = new AtomicBoolean();
  private volatile boolean awaitsFirstConnection = true;
  private volatile boolean closed;

  private RequestPublisher(
      BrokerOptions options,
      Scheduler scheduler,
      String label,
      RequestChannel.Factory channels,
      Runnable reconnected) {
    loop =
        new ReconnectLoop(options, scheduler, label, new ConnectionListener(channels, reconnected));
  }

  /** A publisher of calls, which starts to connect now. The two listeners must not block. */
  public static RequestPublisher forCalls(
      BrokerOptions options, Scheduler scheduler, Runnable reconnected, Runnable strayReply) {
    RequestPublisher publisher =
        new RequestPublisher(
            options,
            scheduler,
            "calls",
            (connection, channel, pending) ->
                new CallChannel(connection, channel, pending, strayReply),
            reconnected);
    publisher.start();
    return publisher;
  }

  /**
   * A publisher of delayed requests, which connects when it is first used. It has a connection of
   * its own, because a broker that does not support delay queues closes the connection that asks.
   */
  public static RequestPublisher forDelays(BrokerOptions options, Scheduler scheduler) {
    return new RequestPublisher(
        options,
        scheduler,
        "delays",
        (connection, channel, pending) -> new DelayChannel(connection, channel),
        () -> {});
  }

  /**
   * Hands a request to the writer, without waiting. The caller must call {@link #expire} at the
   * request's deadline.
   *
   * @param listener is told how the request ended, on any thread, and must not block
   */
  public PendingRequest send(
      Permit permit, OutboundRequest content, Consumer<TransportEvent> listener) {
    if (permit.isSettled()) {
      throw new IllegalStateException("the permit has been used");
    }
    start();
    // The request is listed before the connection is checked. If the connection is lost right now,
    // either this check or the loop's clean-up will fail it.
    PendingRequest request = pending.add(content, listener);
    boolean mayWait = awaitsFirstConnection;
    BrokerProblem problem = problem();
    if (problem == null || (mayWait && !problem.refused())) {
      pending.unwritten().add(request);
    } else {
      request.fail(problem.text());
    }
    return request;
  }

  /** Ends a request whose deadline has come. */
  public void expire(PendingRequest request) {
    BrokerProblem problem = problem();
    if (problem != null) {
      request.fail(problem.text());
    } else {
      sawTimeout.set(true);
      request.timeOut();
    }
  }

  /** Why requests cannot be sent, or null if they can. */
  public @Nullable BrokerProblem problem() {
    return closed ? ReconnectLoop.CLOSED : loop.problem();
  }

  /** Fails the requests in flight, and disconnects by a {@link System#nanoTime} deadline. */
  public void close(long deadline) {
    closed = true;
    pending.failAll(ReconnectLoop.CLOSED);
    // Nothing is left to write, so there is no reason to wait for an alarm to end.
    loop.close(loop.problem() == null ? deadline : System.nanoTime());
  }

  private void start() {
    if (!started.get() && !closed && started.compareAndSet(false, true)) {
      loop.start(false);
    }
  }

  /** Gives each new connection its channel and its writer. */
  private final class ConnectionListener implements ReconnectLoop.Listener {
    private final RequestChannel.Factory channels;
    private final Runnable reconnected;
    private @Nullable Channel channel;
    private @Nullable RequestChannel requests;
    private @Nullable BatchWriter<PendingRequest> writer;

    ConnectionListener(RequestChannel.Factory channels, Runnable reconnected) {
      this.channels = channels;
      this.reconnected = reconnected;
    }

    @Override
    public void opened(AmqpConnection connection) throws IOException {
      channel = connection.openChannel();
      RequestChannel opened = channels.open(connection, channel, pending);
      requests = opened;
      channel.addShutdownListener(connection::channelClosed);
      if (!awaitsFirstConnection) {
        reconnected.run();
      }
      writer =
          new BatchWriter<>(connection, pending.unwritten(), request -> write(opened, request));
    }

    @Override
    public void maintain(AmqpConnection connection) throws IOException {
      awaitsFirstConnection = false;
      requireNonNull(requests).maintain();
      // The cause of a timeout may be the connection and not the target.
      if (sawTimeout.getAndSet(false)) {
        connection.checkBrokerReads(requireNonNull(channel));
      }
    }

    @Override
    public void ended(BrokerProblem problem) throws InterruptedException {
      if (writer != null) {
        awaitsFirstConnection = false;
        writer.stop();
        writer = null;
      }
      if (!awaitsFirstConnection || problem.refused()) {
        pending.failAll(problem);
      }
    }

    private static void write(RequestChannel requests, PendingRequest request) throws IOException {
      OutboundRequest content = request.takeContent();
      try {
        if (content != null) {
          requests.publish(request, content);
        }
      } catch (IllegalArgumentException e) {
        // The AMQP client checks all frames of a message before it writes any.
        request.end(new TransportEvent.Unsendable(String.valueOf(e.getMessage())));
      }
    }
  }
}
