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
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One connection to one broker node. Once it has ended, {@link ReconnectLoop} makes a new one. */
public final class AmqpConnection {
  private static final int CONNECT_MILLIS = 3000;
  private static final int ANSWER_MILLIS = 10_000;

  private final BrokerOptions options;
  private final BrokerAddress address;
  private final BatchingSocket socket;
  private final Runnable changed;
  private final AtomicReference<@Nullable BrokerProblem> closeReason = new AtomicReference<>();
  private volatile @Nullable Connection connection;
  private volatile @Nullable String blockedBy;
  private volatile @Nullable String refusalMeans;
  private volatile boolean closing;
  private volatile boolean checking;
  private volatile long checkedAt;

  /** {@code changed} is called, on any thread, when the connection ends or an alarm does. */
  AmqpConnection(BrokerOptions options, BrokerAddress address, Runnable changed) {
    this.options = options;
    this.address = address;
    this.socket = new BatchingSocket(address, options.tls());
    this.changed = changed;
  }

  void connect(String name) throws IOException, TimeoutException {
    ConnectionFactory factory = new ConnectionFactory();
    factory.setHost(address.host());
    factory.setPort(address.port());
    factory.setUsername(address.user());
    factory.setPassword(address.password());
    factory.setVirtualHost(address.virtualHost());
    factory.setSocketFactory(socket.asFactory());
    factory.setSocketConfigurator(configuredAlready -> {});
    factory.setAutomaticRecoveryEnabled(false);
    factory.setRequestedHeartbeat((int) options.heartbeat().toSeconds());
    factory.setConnectionTimeout(CONNECT_MILLIS);
    factory.setHandshakeTimeout(2 * CONNECT_MILLIS);
    factory.setChannelRpcTimeout(ANSWER_MILLIS);
    factory.setMaxInboundMessageBodySize(options.maxReadBytes());
    factory.setThreadFactory(Threads.named("amqp"));
    factory.setExceptionHandler(
        new ForgivingExceptionHandler() {
          @Override
          public void handleUnexpectedConnectionDriverException(Connection lost, Throwable cause) {
            fail(cause);
          }
        });
    Connection opened = factory.newConnection(new DirectExecutor(), name);
    opened.addBlockedListener(
        reason -> blockedBy = reason,
        () -> {
          blockedBy = null;
          changed.run();
        });
    connection = opened;
    opened.addShutdownListener(this::fail);
  }

  public Channel openChannel() throws IOException {
    return requireNonNull(connection)
        .openChannel()
        .orElseThrow(() -> new IOException("the broker allows no more channels"));
  }

  public boolean isOpen() {
    return closeReason.get() == null;
  }

  /**
   * Checks that the broker still reads from this connection, by sending it a harmless command. If
   * no answer comes, the connection ends. Heartbeats cannot show this: a broker that is stuck on
   * one queue stops reading, but goes on sending them.
   */
  public void checkBrokerReads(Channel channel) throws IOException {
    if (!checking) {
      checkedAt = System.nanoTime();
      checking = true;
      Future<?> unused =
          channel
              .asyncCompletableRpc(new AMQP.Basic.Qos.Builder().build())
              .thenRun(() -> checking = false);
    }
  }

  /** Gives {@link #checkBrokerReads} more time, since the broker is slow and not stuck. */
  public void sawProgress() {
    if (checking) {
      checkedAt = System.nanoTime();
    }
  }

  /** Ends the connection because a channel that it cannot do without has closed. */
  public void channelClosed(ShutdownSignalException cause) {
    if (!closing) {
      fail(cause);
    }
  }

  /**
   * Sets an explanation to put in front of any refusal by the broker, or clears it. It is kept here
   * because any of three threads may be the first to see the refusal.
   */
  public void explainRefusals(@Nullable String meaning) {
    refusalMeans = meaning;
  }

  /** Ends the connection because of an exception. */
  public void fail(Throwable cause) {
    BrokerProblem problem = BrokerProblem.of(cause);
    String meaning = refusalMeans;
    abort(meaning != null && problem.refused() ? problem.about(meaning) : problem);
  }

  /** Ends the connection at once, from any thread. The first reason that is given is kept. */
  public void abort(BrokerProblem reason) {
    if (closeReason.compareAndSet(null, reason.about(address))) {
      socket.close();
      changed.run();
    }
  }

  BatchingSocket socket() {
    return socket;
  }

  /** Why the connection ended, or null if it has not. */
  @Nullable BrokerProblem closeReason() {
    return closeReason.get();
  }

  /** The alarm that has stopped the broker from reading, or null if there is none. */
  @Nullable String blockedBy() {
    return blockedBy;
  }

  /** This is polled, because the AMQP client cannot report a loss while a write is stuck. */
  void abortIfLost() {
    Connection current = connection;
    if (current != null && !closing && !current.isOpen()) {
      fail(current.getCloseReason());
    } else if (blockedBy != null) {
      sawProgress(); // The answer will come when the alarm ends.
    } else if (checking && System.nanoTime() - checkedAt > MILLISECONDS.toNanos(ANSWER_MILLIS)) {
      abort(new BrokerProblem("the broker has stopped reading from this connection", false));
    }
  }

  /** Closes cleanly. This may wait on the socket, until {@link #abort} ends the wait. */
  void close() {
    closing = true;
    requireNonNull(connection).abort(ANSWER_MILLIS);
  }
}
