package dev.podrpc.internal.transport.amqp;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Connection;
import com.rabbitmq.client.ConnectionFactory;
import com.rabbitmq.client.ShutdownSignalException;
import com.rabbitmq.client.impl.ForgivingExceptionHandler;
import dev.podrpc.internal.thread.Threads;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.amqp.pack.Pack;
import java.io.IOException;
import java.net.UnknownHostException;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** One connection to one broker node. Once it has ended, {@link ReconnectLoop} makes a new one. */
public final class AmqpConnection {
  private static final int CONNECT_MILLIS = 3000;
  private static final int ANSWER_MILLIS = 10_000;

  private final BrokerOptions options;
  private final Endpoints.Endpoint endpoint;
  private final BatchingSocket socket;
  private final Runnable changed;
  private final AtomicReference<@Nullable BrokerProblem> closeReason = new AtomicReference<>();
  private final LinkCheck linkCheck = new LinkCheck();
  private final Warnings warnings = new Warnings();
  private final DelayChain delayChain = new DelayChain(this);
  private final QuorumProbe quorumProbe = new QuorumProbe(this);
  private @Nullable Authenticator authenticator;
  private final SafePublisher safePublisher = new SafePublisher(this);
  private volatile @Nullable Connection connection;
  private volatile @Nullable String blockedBy;

  private volatile boolean closing;

  /** The broker's limit on a connection's channels bounds this. */
  private final Queue<Channel> spentChannels = new ConcurrentLinkedQueue<>();

  /** {@code changed} is called, on any thread, when the connection ends or an alarm does. */
  AmqpConnection(BrokerOptions options, Endpoints.Endpoint endpoint, Runnable changed) {
    this.options = options;
    this.endpoint = endpoint;
    this.socket =
        new BatchingSocket(
            endpoint.address(),
            options.tls(),
            in ->
                new FrameFilter(
                    in, options.maxMessageBytes(), this::maxFrameBytes, linkCheck::sawProgress));
    this.changed = changed;
  }

  void connect(String name) throws IOException, TimeoutException {
    BrokerAddress address = endpoint.address();
    if (endpoint.ip() == null) {
      throw new UnknownHostException("the host name does not resolve");
    }
    ConnectionFactory factory = new ConnectionFactory();
    factory.setHost(endpoint.ip().getHostAddress());
    factory.setPort(address.port());
    authenticator = new Authenticator(options.loginFor(address));
    authenticator.configure(factory, address.tls());
    factory.setVirtualHost(address.virtualHost());
    factory.setSocketFactory(socket.asFactory());
    factory.setSocketConfigurator(configuredAlready -> {});
    factory.setAutomaticRecoveryEnabled(false);
    factory.setRequestedHeartbeat((int) options.heartbeat().toSeconds());
    factory.setConnectionTimeout(CONNECT_MILLIS);
    factory.setHandshakeTimeout(2 * CONNECT_MILLIS);
    factory.setChannelRpcTimeout(ANSWER_MILLIS);
    factory.setMaxInboundMessageBodySize(Integer.MAX_VALUE); // FrameFilter keeps our own limit.
    factory.setThreadFactory(Threads.named("amqp"));
    factory.setExceptionHandler(
        new ForgivingExceptionHandler() {
          /**
           * A broker that has said why it closes may then reset the socket, which must not hide
           * what it said. During the handshake, {@code newConnection} throws the reason.
           */
          @Override
          public void handleUnexpectedConnectionDriverException(Connection lost, Throwable cause) {
            if (connection != null) {
              fail(Objects.requireNonNullElse(lost.getCloseReason(), cause));
            }
          }

          /**
           * A consumer fails only if memory runs out. Its message would be neither run nor
           * returned.
           */
          @Override
          public void handleConsumerException(
              Channel channel,
              Throwable cause,
              com.rabbitmq.client.Consumer consumer,
              String tag,
              String method) {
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
    requireDefaultExchange();
  }

  /**
   * Requests and replies go through the default exchange. A pod that may not write to it would run
   * requests and lose their replies. Naming it as a dead-letter exchange takes the same permission
   * as publishing, and unlike publishing is not blocked by an alarm.
   */
  private void requireDefaultExchange() throws IOException {
    if (!quirks().deadLetters()) {
      return;
    }
    BrokerProblem refusal =
        attempt(
            spare ->
                spare.queueDelete(
                    spare
                        .queueDeclare("", false, true, true, Map.of("x-dead-letter-exchange", ""))
                        .getQueue()));
    if (refusal != null && BrokerErrors.concernsDefaultExchange(refusal)) {
      abort(refusal);
      throw new IOException(refusal.text());
    }
  }

  void renewLogin() throws IOException {
    requireNonNull(authenticator).renewIfDue();
  }

  /** Commands for one channel. */
  public interface ChannelCommands {
    void run(Channel channel) throws IOException;
  }

  /**
   * Runs commands that the broker may refuse. A refusal closes the channel, so they get a spare
   * one.
   *
   * @return the refusal, or null if there was none
   */
  public @Nullable BrokerProblem attempt(ChannelCommands commands) throws IOException {
    Channel spare = openChannel();
    try {
      commands.run(spare);
      return null;
    } catch (IOException | ShutdownSignalException e) {
      ShutdownSignalException closed = spare.getCloseReason();
      if (closed == null || closed.isHardError()) {
        throw e;
      }
      return BrokerErrors.describe(closed);
    } finally {
      spare.abort();
    }
  }

  /** Deletes a queue that may be on a frozen node, which would never answer. */
  public void deleteQueueWithoutWaiting(String queue) throws IOException {
    Channel spare = openChannel();
    Future<?> unused =
        spare
            .asyncCompletableRpc(new AMQP.Queue.Delete.Builder().queue(queue).build())
            .thenRun(() -> spentChannels.add(spare));
  }

  /** The thread that reads a channel's last answer cannot wait for that channel to close. */
  void closeSpentChannels() throws IOException {
    for (Channel spent = spentChannels.poll(); spent != null; spent = spentChannels.poll()) {
      spent.abort();
    }
  }

  /** As {@link #attempt}, for commands to which the broker may answer by closing the connection. */
  @Nullable BrokerProblem attemptOnSpareConnection(ChannelCommands commands)
      throws IOException, TimeoutException {
    AmqpConnection spare = new AmqpConnection(options, endpoint, () -> {});
    try {
      spare.connect(options.clientName() + " probe");
      BrokerProblem refusal = spare.attempt(commands);
      spare.close();
      return refusal;
    } finally {
      spare.abort(BrokerProblem.CLOSED);
    }
  }

  QuorumProbe quorumProbe() {
    return quorumProbe;
  }

  private int maxFrameBytes() {
    Connection current = connection;
    return current == null ? 0 : current.getFrameMax();
  }

  public String podName() {
    return options.podName();
  }

  public BrokerQuirks quirks() {
    return BrokerQuirks.of(requireNonNull(connection));
  }

  /** The size of the largest pack to send or to accept, or zero if packing is off. */
  public int maxPackBytes() {
    return options.packsReplies() ? Math.min(Pack.MAX_BYTES, options.maxMessageBytes()) : 0;
  }

  public Warnings warnings() {
    return warnings;
  }

  public DelayChain delayChain() {
    return delayChain;
  }

  public Channel openChannel() throws IOException {
    long start = System.nanoTime();
    Optional<Channel> channel = requireNonNull(connection).openChannel();
    linkCheck.sawRoundTrip(System.nanoTime() - start);
    return channel.orElseThrow(() -> new IOException("the broker allows no more channels"));
  }

  public boolean isOpen() {
    return closeReason.get() == null;
  }

  public LinkCheck linkCheck() {
    return linkCheck;
  }

  public SafePublisher safePublisher() {
    return safePublisher;
  }

  /** Something that sends commands to the broker, and waits for its answers. */
  public interface Commands {
    void run() throws IOException;
  }

  /** Lets the writer thread, whose writes are normally held back, wait for the broker's answers. */
  public void betweenBatches(Commands commands) throws IOException {
    socket.flush();
    // During an alarm the broker answers nothing, and a command that timed out would end the
    // connection.
    Threads.await(
        this, () -> blockedBy == null || !isOpen(), System.nanoTime() + Long.MAX_VALUE / 2);
    try {
      commands.run();
    } finally {
      socket.pauseFlushes();
    }
  }

  /** Whether a channel of this connection can be used. The channel alone may not know of a loss. */
  public boolean isUsable(Channel channel) {
    return isOpen() && channel.isOpen();
  }

  /** Ends the connection because a channel that it cannot do without has closed. */
  public void channelClosed(Exception cause) {
    if (!closing) {
      fail(cause);
    }
  }

  /** Ends the connection because of an exception. */
  public void fail(Throwable cause) {
    abort(BrokerErrors.describe(cause));
  }

  /** Ends the connection at once, from any thread. The first reason that is given is kept. */
  public void abort(BrokerProblem reason) {
    if (closeReason.compareAndSet(null, reason.about(endpoint))) {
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
      linkCheck.sawProgress(); // The answer will come when the alarm ends.
    } else if (linkCheck.hasFailed()) {
      abort(new BrokerProblem("the broker has stopped reading from this connection", false));
    }
  }

  /** Closes cleanly. This may wait on the socket, until {@link #abort} ends the wait. */
  void close() {
    closing = true;
    requireNonNull(connection).abort(ANSWER_MILLIS);
  }
}
