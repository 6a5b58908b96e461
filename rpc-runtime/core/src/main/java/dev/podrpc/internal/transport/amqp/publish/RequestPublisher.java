package dev.podrpc.internal.transport.amqp.publish;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.rabbitmq.client.Channel;
import dev.podrpc.internal.thread.ByteBudget;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.thread.StallLog;
import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.ClientTransport;
import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.PodMemory;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.BatchWriter;
import dev.podrpc.internal.transport.amqp.BrokerOptions;
import dev.podrpc.internal.transport.amqp.PodExchange;
import dev.podrpc.internal.transport.amqp.ReconnectLoop;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Publishes requests over one connection, and keeps track of each until it ends. Requests wait for
 * the first connection to open. After that, they fail at once whenever there is no connection.
 */
final class RequestPublisher {
  private static final Duration SLOW_CHECK_PERIOD = Duration.ofMillis(100);
  private static final long MIN_NANOS_BETWEEN_RENEWALS = SECONDS.toNanos(3);

  /** An open connection, and the {@link System#nanoTime} instant at which it opened. */
  private record OpenConnection(AmqpConnection connection, long openedAt, boolean isFirst) {}

  private final Scheduler scheduler;
  private final ReconnectLoop loop;
  private final PendingRequests pending;
  private final QuickMethods quickMethods;
  private final QueueWatch queueWatch = new QueueWatch();
  private final AtomicBoolean started = new AtomicBoolean();
  private volatile @Nullable OpenConnection open;
  private volatile boolean needsCheck;
  private volatile boolean hasMissedAPod;
  private volatile boolean needsNewChannel;
  private volatile boolean awaitsFirstConnection = true;
  private volatile boolean closed;

  private RequestPublisher(
      BrokerOptions options,
      Scheduler scheduler,
      ByteBudget buffer,
      String label,
      RequestChannel.Factory channels,
      Runnable reconnected) {
    this.scheduler = scheduler;
    pending = new PendingRequests(buffer);
    quickMethods = new QuickMethods(options);
    loop =
        new ReconnectLoop(options, scheduler, label, new ConnectionListener(channels, reconnected));
  }

  /** A publisher of calls, which starts to connect now. */
  static RequestPublisher forCalls(
      BrokerOptions options,
      Scheduler scheduler,
      ByteBudget buffer,
      ClientTransport.Listener listener) {
    RequestPublisher publisher =
        new RequestPublisher(
            options,
            scheduler,
            buffer,
            "calls",
            (connection, channel, pending) ->
                new CallChannel(connection, channel, pending, listener),
            listener::onReconnected);
    Future<?> unused = scheduler.every(SLOW_CHECK_PERIOD, publisher::checkLinkIfACallIsSlow);
    publisher.start();
    return publisher;
  }

  /** A publisher of requests that get no reply, which connects when it is first used. */
  static RequestPublisher forDelays(BrokerOptions options, Scheduler scheduler, ByteBudget buffer) {
    return new RequestPublisher(options, scheduler, buffer, "delays", DelayChannel::new, () -> {});
  }

  PendingRequests pending() {
    return pending;
  }

  QueueWatch queueWatch() {
    return queueWatch;
  }

  QuickMethods quickMethods() {
    return quickMethods;
  }

  /** Hands a request to the writer, without waiting. */
  void send(PendingRequest request) {
    start();
    // The request is listed before the connection is checked. If the connection is lost right now,
    // either this check or the loop's clean-up will fail it.
    if (!pending.add(request, request.bytes())) {
      return;
    }
    boolean mayWait = awaitsFirstConnection;
    BrokerProblem problem = problem();
    if (problem != null && (!mayWait || problem.refused())) {
      request.fail(problem.text());
    } else if (!request.hasEnded()) {
      pending.unwritten().add(request);
    }
  }

  /** A request ends soon if its signals are not written, which bounds those that wait. */
  void signal(Outgoing.Signal signal) {
    if (loop.problem() == null) {
      pending.unwritten().add(signal);
    }
  }

  /**
   * A request did not reach its target. If that may be a pod, it is worth hearing when it is back.
   */
  void missed(Address to) {
    if (!hasMissedAPod && (to.isPerPod() || to.kind() == Address.Kind.UNKNOWN)) {
      hasMissedAPod = true;
      loop.wake();
    }
  }

  void checkLinkAfterTimeout() {
    OpenConnection current = open;
    if (current != null) {
      current.connection().linkCheck().callTimedOut();
      needsCheck = true;
    }
  }

  /**
   * Whether this side was unable to hear a reply for over a quarter of the time since an instant,
   * because the process was paused or the connection was not moving.
   */
  boolean wasStalledSince(long instant) {
    OpenConnection current = open;
    if (current == null
        || problem() != null
        || (!current.isFirst() && current.openedAt() - instant > 0)) {
      return true;
    }
    long stalled =
        scheduler.pausedSince(instant)
            + current.connection().linkCheck().stalledNanosSince(instant)
            + StallLog.overlap(instant, current.openedAt(), instant);
    return stalled > (System.nanoTime() - instant) / 4;
  }

  /** Has the next request go out on a new AMQP channel, in case the old one is losing messages. */
  void renewChannel() {
    needsNewChannel = true;
  }

  /** Why requests cannot be sent, or null if they can. */
  @Nullable BrokerProblem problem() {
    return closed ? BrokerProblem.CLOSED : loop.problem();
  }

  /** What works less well than it could. */
  List<String> warnings() {
    return loop.warnings();
  }

  /** Fails the requests in flight, and disconnects by a {@link System#nanoTime} deadline. */
  void close(long deadline) {
    closed = true;
    pending.failAll(BrokerProblem.CLOSED);
    // Only cancellations are left to write, which are no reason to wait for an alarm to end.
    loop.close(loop.problem() == null ? deadline : System.nanoTime());
  }

  private void start() {
    if (!started.get() && !closed && started.compareAndSet(false, true)) {
      loop.start(false);
    }
  }

  /** The check starts well before a call's deadline, so that its result is known by then. */
  private void checkLinkIfACallIsSlow() {
    if (pending.anyIsSlow()) {
      needsCheck = true;
      loop.wake();
    }
  }

  /** Gives each new connection its channel and its writer. */
  private final class ConnectionListener implements ReconnectLoop.Listener {
    private final RequestChannel.Factory channels;
    private final Runnable reconnected;
    private @Nullable Channel channel;
    private @Nullable RequestChannel notListening;
    private boolean mayCallPools;
    private boolean isNew;

    private @Nullable BatchWriter<Outgoing> writer;
    private long renewedAt = System.nanoTime() - MIN_NANOS_BETWEEN_RENEWALS;

    ConnectionListener(RequestChannel.Factory channels, Runnable reconnected) {
      this.channels = channels;
      this.reconnected = reconnected;
    }

    @Override
    public void opened(AmqpConnection connection) throws IOException {
      channel = connection.openChannel();
      RequestChannel opened = channels.open(connection, channel, pending);

      channel.addShutdownListener(connection::channelClosed);
      notListening = opened;
      isNew = true;
      needsNewChannel = false;
      open = new OpenConnection(connection, System.nanoTime(), awaitsFirstConnection);
      if (!awaitsFirstConnection) {
        reconnected.run();
      }
      mayCallPools = false;
      writer =
          new BatchWriter<>(
              connection,
              pending.unwritten(),
              new BatchWriter.Sink<>() {
                @Override
                public int write(Outgoing item) throws IOException {
                  if (item instanceof PendingRequest request) {
                    publish(connection, opened, request);
                    return request.bytes();
                  }
                  return opened.followUp(item);
                }

                @Override
                public boolean isBulk(Outgoing item) {
                  return item instanceof Outgoing.Items
                      || (item instanceof PendingRequest request
                          && request.bytes() > PodMemory.SMALL_BYTES);
                }

                @Override
                public void discard(Outgoing item) {
                  if (item instanceof Outgoing.Items items) {
                    List<Outgoing.Signal> unused = items.parts().get();
                  }
                }

                @Override
                public long endBatch(boolean last) throws IOException {
                  opened.endBatch();
                  return Long.MAX_VALUE;
                }
              });
    }

    @Override
    public void maintain(AmqpConnection connection) throws IOException {
      if (isNew && !awaitsFirstConnection) {
        pending.reconnected();
      }
      isNew = false;
      awaitsFirstConnection = false;
      if (hasMissedAPod && notListening != null) {
        notListening.listenForPods();
        notListening = null;
      }
      if (needsCheck) {
        needsCheck = false;
        String queue = queueWatch.choose(connection, pending.queuesToExplain());
        connection.linkCheck().start(requireNonNull(channel));
        if (queue != null) {
          queueWatch.ask(connection, queue);
        }
      }
    }

    @Override
    public void closing() throws InterruptedException {
      requireNonNull(writer).stop();
    }

    @Override
    public void ended(BrokerProblem problem) throws InterruptedException {
      if (writer != null) {
        awaitsFirstConnection = false;
        writer.stop();
        writer = null;
      }
      if (!awaitsFirstConnection || problem.refused()) {
        pending.connectionLost(problem);
      }
    }

    private void publish(AmqpConnection connection, RequestChannel requests, PendingRequest request)
        throws IOException {
      if (needsNewChannel && System.nanoTime() - renewedAt > MIN_NANOS_BETWEEN_RENEWALS) {
        needsNewChannel = false;
        renewedAt = System.nanoTime();
        requests.renew();
      }
      OutboundRequest content = request.takeContent();
      if (content != null && content.to().isPool() && !mayCallPools) {
        // The broker would close the channel that all calls share.
        connection.betweenBatches(() -> preparePools(connection, request));
      }
      try {
        if (content != null && (mayCallPools || !content.to().isPool())) {
          requests.publish(request, content, quickMethods.mayPack(content));
        }
      } catch (IllegalArgumentException e) {
        request.end(new Ending.Unsendable(String.valueOf(e.getMessage())));
      }
    }

    private void preparePools(AmqpConnection connection, PendingRequest request)
        throws IOException {
      BrokerProblem refusal = PodExchange.prepare(connection);
      mayCallPools = refusal == null;
      if (refusal != null) {
        request.end(new Ending.NoBroker(refusal.text(), false));
      }
    }
  }
}
