package dev.podrpc.internal.amqp;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.ShutdownSignalException;
import com.rabbitmq.client.impl.ForgivingExceptionHandler;
import dev.podrpc.internal.thread.Threads;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.AbstractExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One attempt at a connection, and its life. Once it has ended it is never used again. */
final class Session {
  private static final int CONNECT_MILLIS = 3000;
  private static final int ANSWER_MILLIS = 10_000;

  private final Broker broker;
  private final Node node;
  private final LinkSocket socket;
  private final Runnable changed;
  private final AtomicReference<@Nullable Problem> end = new AtomicReference<>();
  private volatile @Nullable Connection connection;
  private volatile @Nullable String blockedBy;
  private volatile @Nullable String refusalMeans;
  private volatile boolean closing;
  private volatile boolean asking;
  private volatile long askedAt;

  /** {@code changed} is told, on any thread, when the session ends or is unblocked. */
  Session(Broker broker, Node node, Runnable changed) {
    this.broker = broker;
    this.node = node;
    this.socket = new LinkSocket(node, broker.tls());
    this.changed = changed;
  }

  void connect(String name) throws IOException, TimeoutException {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setHost(node.host());
    factory.setPort(node.port());
    factory.setUsername(node.user());
    factory.setPassword(node.password());
    factory.setVirtualHost(node.virtualHost());
    factory.setSocketFactory(socket.asFactory());
    factory.setSocketConfigurator(configuredAlready -> {});
    factory.setAutomaticRecoveryEnabled(false);
    factory.setRequestedHeartbeat((int) broker.heartbeat().toSeconds());
    factory.setConnectionTimeout(CONNECT_MILLIS);
    factory.setHandshakeTimeout(2 * CONNECT_MILLIS);
    factory.setChannelRpcTimeout(ANSWER_MILLIS);
    factory.setMaxInboundMessageBodySize(broker.maxReadBytes());
    factory.setThreadFactory(Threads.named("amqp"));
    factory.setExceptionHandler(
        new ForgivingExceptionHandler() {
          @Override
          public void handleUnexpectedConnectionDriverException(Connection lost, Throwable cause) {
            fail(cause);
          }
        });
    Connection opened = factory.newConnection(new OnReader(), name);
    opened.addBlockedListener(
        reason -> blockedBy = reason,
        () -> {
          blockedBy = null;
          changed.run();
        });
    connection = opened;
    opened.addShutdownListener(this::fail);
  }

  Channel openChannel() throws IOException {
    return requireNonNull(connection)
        .openChannel()
        .orElseThrow(() -> new IOException("the broker allows no more channels"));
  }

  LinkSocket socket() {
    return socket;
  }

  /** Null while the session lives. */
  @Nullable Problem end() {
    return end.get();
  }

  /** Null unless an alarm has stopped the broker from reading. */
  @Nullable String blockedBy() {
    return blockedBy;
  }

  /**
   * Asks a harmless question, and the session ends if no answer comes. Heartbeats do not show that
   * the broker reads: it goes on sending them while one queue that takes nothing holds up the rest.
   */
  void probe(Channel channel) throws IOException {
    if (!asking) {
      askedAt = System.nanoTime();
      asking = true;
      Future<?> unused =
          channel
              .asyncCompletableRpc(new AMQP.Basic.Qos.Builder().build())
              .thenRun(() -> asking = false);
    }
  }

  /** Restarts the wait for an answer. A request that gets through shows a mere backlog, say. */
  void allowMoreTime() {
    if (asking) {
      askedAt = System.nanoTime();
    }
  }

  /** The client cannot report a lost connection while a write is stuck, so this is polled. */
  void endIfLost() {
    Connection current = connection;
    if (current != null && !closing && !current.isOpen()) {
      fail(current.getCloseReason());
    } else if (blockedBy != null) {
      allowMoreTime(); // The answer will come when the alarm ends.
    } else if (asking && System.nanoTime() - askedAt > MILLISECONDS.toNanos(ANSWER_MILLIS)) {
      abort(new Problem("the broker has stopped reading from this connection", false));
    }
  }

  /** Says goodbye. It may wait on the socket, until {@link #abort} ends that. */
  void close() {
    closing = true;
    requireNonNull(connection).abort(ANSWER_MILLIS);
  }

  /** For a channel without which the session is of no use. */
  void channelClosed(ShutdownSignalException cause) {
    if (!closing) {
      fail(cause);
    }
  }

  /** Says what a refusal from now on would mean. Any of three threads may be first to see one. */
  void explainRefusals(@Nullable String meaning) {
    refusalMeans = meaning;
  }

  void fail(Throwable cause) {
    Problem problem = Problem.of(cause);
    String meaning = refusalMeans;
    abort(meaning != null && problem.refused() ? problem.about(meaning) : problem);
  }

  /** Ends the session at once, from any thread. The first reason given stands. */
  void abort(Problem reason) {
    if (end.compareAndSet(null, reason.about(node))) {
      socket.close();
      changed.run();
    }
  }

  /** Runs our consumers on the connection's reader, which saves a hand-off. They never block. */
  private static final class OnReader extends AbstractExecutorService {
    @Override
    public void execute(Runnable task) {
      task.run();
    }

    @Override
    public void shutdown() {}

    @Override
    public List<Runnable> shutdownNow() {
      return List.of();
    }

    @Override
    public boolean isShutdown() {
      return false;
    }

    @Override
    public boolean isTerminated() {
      return false;
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) {
      return false;
    }
  }
}
