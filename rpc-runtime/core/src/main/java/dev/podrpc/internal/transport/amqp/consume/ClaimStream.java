package dev.podrpc.internal.transport.amqp.consume;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.ShutdownSignalException;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.BrokerErrors;
import dev.podrpc.internal.transport.amqp.DelayLayout;
import dev.podrpc.internal.transport.amqp.ReconnectLoop;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Writes and reads the stream of a {@link ClaimLog}. A broker can answer a command for a stream by
 * closing the connection, or not at all. So the stream has a connection of its own, which opens
 * with the first claim.
 */
final class ClaimStream {
  private static final int READ_AHEAD = 1000;
  private static final int MAX_UNSEEN = 10_000;
  private static final long SILENCE_NANOS = SECONDS.toNanos(3);
  private static final long RETRY_NANOS = MILLISECONDS.toNanos(400);
  private static final long MAX_RETRY_NANOS = SECONDS.toNanos(60);
  private static final Map<String, Object> ARGUMENTS =
      Map.of(
          "x-queue-type",
          "stream",
          "x-max-age",
          "1D",
          "x-max-length-bytes",
          20_000_000,
          "x-stream-max-segment-size-bytes",
          1_000_000);

  /** It is called on the connection's threads, and must not block. */
  interface Listener {
    /** The next claim in the stream. {@code isOwn} says that this pod was waiting to see it. */
    void onClaim(String token, byte[] id, boolean isOwn);

    /** The broker has said no, so there is no point in waiting for a claim. */
    void onUnusable(String reason);
  }

  private record Entry(String token, String id, long madeAt) {}

  private final String name;
  private final Listener listener;
  private final ReconnectLoop loop;

  /** This pod's claims that it has not read back, by token and oldest first. */
  @GuardedBy("this")
  private final Map<String, Entry> unseen = new LinkedHashMap<>();

  /** Those of them that the current channel has not written. */
  @GuardedBy("this")
  private final Set<Entry> unwritten = new LinkedHashSet<>();

  @GuardedBy("this")
  private boolean isStarted;

  @GuardedBy("this")
  private boolean isClosed;

  private volatile @Nullable BrokerProblem lastProblem;

  ClaimStream(QueueSpec spec, Listener listener) {
    this.listener = listener;
    name = DelayLayout.V2.nameFor("claims", spec.name());
    loop =
        new ReconnectLoop(
            spec.options(),
            spec.shared().scheduler(),
            "claims " + spec.name(),
            new ConnectionListener());
  }

  /** Has a claim written, again if need be, until it is read back. It does not wait. */
  synchronized void append(String token, String id) {
    if (isClosed) {
      return;
    }
    Entry entry = new Entry(token, id, System.nanoTime());
    unseen.put(token, entry);
    unwritten.add(entry);
    if (unseen.size() > MAX_UNSEEN) {
      withdraw(unseen.keySet().iterator().next());
    }
    if (!isStarted) {
      isStarted = true;
      loop.start(false);
    }
    loop.wake();
  }

  /** Stops writing a claim. Returns whether it was still waiting to be read back. */
  synchronized boolean withdraw(String token) {
    Entry entry = unseen.remove(token);
    if (entry != null) {
      unwritten.remove(entry);
    }
    return entry != null;
  }

  /** Says what is known about why a claim has not come back. */
  String explainDelay(int seconds) {
    BrokerProblem down = loop.problem();
    BrokerProblem problem = down != null ? down : lastProblem;
    return "the stream \"%s\" did not return a claim within %d s%s. In a cluster, each node needs a replica of it, and the ports 6000 to 6500 must be open between the nodes"
        .formatted(name, seconds, problem == null ? "" : " (" + problem.text() + ")");
  }

  void close(long deadline) {
    synchronized (this) {
      isClosed = true;
    }
    loop.close(deadline);
  }

  private synchronized List<Entry> takeUnwritten() {
    List<Entry> taken = List.copyOf(unwritten);
    unwritten.clear();
    return taken;
  }

  private synchronized void writeAllAgain() {
    unwritten.addAll(unseen.values());
  }

  private synchronized long longestWaitNanos() {
    return unseen.isEmpty() ? 0 : System.nanoTime() - unseen.values().iterator().next().madeAt();
  }

  private void reportRefusal(BrokerProblem problem) {
    listener.onUnusable("the stream \"" + name + "\" cannot be used: " + problem.text());
  }

  /** Keeps a reader open, and writes the claims on its channel. */
  private final class ConnectionListener implements ReconnectLoop.Listener {
    private @Nullable Reader reader;
    private long retryAt;

    @Override
    public void opened(AmqpConnection connection) {
      reader = null;
      retryAt = System.nanoTime();
    }

    @Override
    public void maintain(AmqpConnection connection) throws IOException {
      if (reader != null && !reader.works()) {
        reader.getChannel().abort();
        reader = null;
      }
      if (reader == null && longestWaitNanos() > 0 && System.nanoTime() - retryAt >= 0) {
        open(connection);
      }
      if (reader != null) {
        reader.ackAndWrite();
      }
    }

    @Override
    public void ended(BrokerProblem problem) {
      if (problem.refused() && !problem.equals(BrokerProblem.CLOSED)) {
        reportRefusal(problem);
      }
    }

    private void open(AmqpConnection connection) throws IOException {
      BrokerProblem problem;
      try {
        problem =
            connection.attempt(spare -> spare.queueDeclare(name, true, false, false, ARGUMENTS));
      } catch (IOException | ShutdownSignalException e) {
        BrokerProblem cause = BrokerErrors.describe(e);
        if (!BrokerErrors.isQueueTypeOff(cause)) {
          throw e;
        }
        reportRefusal(cause);
        close(System.nanoTime());
        return;
      }
      boolean refused = problem != null && problem.refused();
      if (problem == null) {
        problem = consume(connection.openChannel());
        // A node that is starting refuses readers for a moment. Only a missing permission is final.
        refused = problem != null && BrokerErrors.lacksPermission(problem);
      }
      lastProblem = problem;
      if (problem != null && refused) {
        reportRefusal(problem);
      }
      // The longer the stream has been of no use, the less often it is tried.
      long pause = refused ? MAX_RETRY_NANOS : Math.max(RETRY_NANOS, longestWaitNanos() / 8);
      retryAt = System.nanoTime() + Math.min(MAX_RETRY_NANOS, pause);
    }

    private @Nullable BrokerProblem consume(Channel channel) throws IOException {
      Reader started = new Reader(channel);
      try {
        channel.basicQos(READ_AHEAD);
        channel.basicConsume(name, false, Map.of("x-stream-offset", "first"), started);
      } catch (IOException | ShutdownSignalException e) {
        channel.abort();
        return BrokerErrors.describe(e);
      }
      reader = started;
      writeAllAgain();
      return null;
    }
  }

  /** Reads the stream from its start. A reader is given only what the broker has stored safely. */
  private final class Reader extends DefaultConsumer {
    private volatile long lastTag;
    private volatile long heardAt = System.nanoTime();
    private volatile long ownHeardAt = System.nanoTime();
    private long acked;

    Reader(Channel channel) {
      super(channel);
    }

    @Override
    public void handleDelivery(
        String tag, Envelope envelope, AMQP.BasicProperties properties, byte[] id) {
      heardAt = System.nanoTime();
      lastTag = envelope.getDeliveryTag();
      String token = Objects.toString(properties.getCorrelationId(), "");
      boolean isOwn = withdraw(token);
      if (isOwn) {
        ownHeardAt = heardAt;
      }
      listener.onClaim(token, id, isOwn);
      if (envelope.getDeliveryTag() % (READ_AHEAD / 2) == 0) {
        loop.wake();
      }
    }

    /** False if a claim is overdue and the stream is silent, or brings only other pods' claims. */
    boolean works() {
      long now = System.nanoTime();
      long waited = longestWaitNanos();
      return getChannel().isOpen()
          && Math.min(waited, now - heardAt) < SILENCE_NANOS
          && Math.min(waited, now - ownHeardAt) < MAX_RETRY_NANOS;
    }

    /** Even a single claim is acknowledged, since {@code consumer_timeout} holds for streams. */
    void ackAndWrite() throws IOException {
      try {
        long read = lastTag;
        if (read > acked) {
          getChannel().basicAck(read, true);
          acked = read;
        }
        for (Entry entry : takeUnwritten()) {
          AMQP.BasicProperties properties =
              new AMQP.BasicProperties.Builder()
                  .deliveryMode(2)
                  .correlationId(entry.token())
                  .build();
          getChannel().basicPublish("", name, properties, entry.id().getBytes(UTF_8));
        }
      } catch (ShutdownSignalException e) {
        loop.wake(); // The next channel writes every unseen claim again.
      }
    }
  }
}
