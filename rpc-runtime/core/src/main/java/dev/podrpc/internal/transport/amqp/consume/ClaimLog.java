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
import dev.podrpc.internal.transport.amqp.WireHeaders;
import java.io.IOException;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Lets the pods of one queue agree on which copy of a delayed request runs. After a crash the
 * broker can deliver a request twice, to two pods, and neither copy is marked as redelivered.
 *
 * <p>Before a pod runs such a request, it appends a claim with the request's id to a stream that
 * all those pods read. The first claim for an id wins. If the broker refuses the stream, or the
 * queue has only one pod, the pod goes by its own memory.
 */
final class ClaimLog {
  private static final int MAX_REMEMBERED = 100_000;
  private static final int READ_AHEAD = 1000;
  private static final long PATIENCE_NANOS = SECONDS.toNanos(10);
  private static final long SILENCE_NANOS = SECONDS.toNanos(3);
  private static final long RETRY_NANOS = MILLISECONDS.toNanos(400);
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

  private record Claim(
      String id, String token, long madeAt, DeliveredRequest request, Consumer<Boolean> decided) {}

  private final QueueSpec spec;
  private final String stream;
  private final Runnable wake;
  private final BiConsumer<DeliveredRequest, Runnable> postpone;

  // The prefetch bounds these two.
  private final Map<String, Claim> undecided = new ConcurrentHashMap<>();
  private final Queue<Claim> unpublished = new ConcurrentLinkedQueue<>();

  @GuardedBy("this")
  private final Set<UUID> claimed = new LinkedHashSet<>();

  private @Nullable AmqpConnection connection;
  private @Nullable Reader reader;
  private boolean refused;
  private long retryAt = System.nanoTime();

  /**
   * @param wake asks for a call of {@link #run}
   * @param postpone takes a request whose claim cannot be decided now, and what tries it again
   */
  @SuppressWarnings("MissingSummary")
  ClaimLog(QueueSpec spec, Runnable wake, BiConsumer<DeliveredRequest, Runnable> postpone) {
    this.spec = spec;
    this.wake = wake;
    this.postpone = postpone;
    stream = DelayLayout.V2.nameFor("claims", spec.name());
  }

  /**
   * Finds out whether this is the first copy of a delayed request that any pod is about to run. If
   * that cannot be decided, the request goes back to the broker, and {@code decided} is not called.
   */
  void claim(DeliveredRequest request, Consumer<Boolean> decided) {
    String id = WireHeaders.text(request.properties(), WireHeaders.DELAYED_ID);
    if (id == null) {
      decided.accept(true);
      return;
    }
    if (spec.isPerPod()) {
      decided.accept(isFirst(id.getBytes(UTF_8)));
      return;
    }
    Claim claim = new Claim(id, UUID.randomUUID().toString(), System.nanoTime(), request, decided);
    undecided.put(claim.token(), claim);
    unpublished.add(claim);
    wake.run();
  }

  /** Publishes the waiting claims. It runs on the reconnect loop's thread. */
  void run(AmqpConnection current) throws IOException {
    if (!current.equals(connection)) {
      connection = current;
      reader = null;
      refused = false;
    }
    if (reader != null && !reader.maintain()) {
      reader.getChannel().abort();
      reader = null;
    }
    if (reader == null && !refused && !undecided.isEmpty() && System.nanoTime() - retryAt >= 0) {
      retryAt = System.nanoTime() + RETRY_NANOS;
      open(current);
    }
    for (Claim claim : undecided.values()) {
      if (claim.request().isOrphaned()) {
        end(claim, claim.request()::givenBack); // The broker has taken it back.
      } else if (refused) {
        end(claim, () -> claim.decided().accept(isFirst(claim.id().getBytes(UTF_8))));
      } else if (System.nanoTime() - claim.madeAt() > PATIENCE_NANOS) {
        end(
            claim,
            () -> postpone.accept(claim.request(), () -> claim(claim.request(), claim.decided())));
      }
    }
    unpublished.removeIf(claim -> !undecided.containsKey(claim.token()));
    if (reader != null) {
      publishClaims(reader.getChannel());
    }
  }

  private void end(Claim claim, Runnable action) {
    if (undecided.remove(claim.token()) != null) {
      action.run();
    }
  }

  private void publishClaims(Channel on) throws IOException {
    try {
      for (Claim claim = unpublished.poll(); claim != null; claim = unpublished.poll()) {
        AMQP.BasicProperties properties =
            new AMQP.BasicProperties.Builder().deliveryMode(2).correlationId(claim.token()).build();
        on.basicPublish("", stream, properties, claim.id().getBytes(UTF_8));
      }
    } catch (ShutdownSignalException e) {
      wake.run(); // The next channel publishes every undecided claim again.
    }
  }

  private void open(AmqpConnection current) throws IOException {
    String subject = "queue \"" + spec.name() + "\"";
    BrokerProblem problem =
        current.attempt(spare -> spare.queueDeclare(stream, true, false, false, ARGUMENTS));
    refused = problem != null && problem.refused();
    if (problem == null) {
      problem = consume(current.openChannel());
      // A node that is starting refuses readers for a moment. Only a missing permission is final.
      refused = problem != null && BrokerErrors.lacksPermission(problem);
    }
    if (problem == null) {
      current.warnings().clear(subject);
    } else {
      String effect =
          refused ? "can run twice, on two pods, after the broker crashes" : "have to wait";
      current
          .warnings()
          .set(
              subject,
              "delayed requests that are not idempotent %s, because the stream \"%s\" cannot be used: %s"
                  .formatted(effect, stream, problem.text()));
    }
  }

  private @Nullable BrokerProblem consume(Channel opened) throws IOException {
    Reader started = new Reader(opened);
    try {
      opened.basicQos(READ_AHEAD);
      opened.basicConsume(stream, false, Map.of("x-stream-offset", "first"), started);
    } catch (IOException | ShutdownSignalException e) {
      opened.abort();
      return BrokerErrors.describe(e);
    }
    reader = started;
    unpublished.clear();
    unpublished.addAll(undecided.values());
    return null;
  }

  /** An id is remembered as a hash, which has a fixed size. */
  private synchronized boolean isFirst(byte[] id) {
    boolean first = claimed.add(UUID.nameUUIDFromBytes(id));
    if (claimed.size() > MAX_REMEMBERED) {
      claimed.remove(claimed.iterator().next());
    }
    return first;
  }

  /** Reads the stream from its start. A reader is given only what the broker has stored safely. */
  private final class Reader extends DefaultConsumer {
    private volatile long lastTag;
    private volatile long heardAt = System.nanoTime();
    private long acked;

    Reader(Channel channel) {
      super(channel);
    }

    @Override
    public void handleDelivery(
        String tag, Envelope envelope, AMQP.BasicProperties properties, byte[] id) {
      heardAt = System.nanoTime();
      lastTag = envelope.getDeliveryTag();
      boolean first = isFirst(id);
      Claim own = undecided.remove(Objects.toString(properties.getCorrelationId(), ""));
      if (own != null) {
        own.decided().accept(first);
      }
      if (lastTag % (READ_AHEAD / 2) == 0) {
        wake.run();
      }
    }

    /** Asks for more of the stream. Returns false if this reader no longer works. */
    boolean maintain() throws IOException {
      long now = System.nanoTime();
      try {
        long read = lastTag;
        if (read - acked >= READ_AHEAD / 2) {
          getChannel().basicAck(read, true);
          acked = read;
        }
      } catch (ShutdownSignalException e) {
        return false;
      }
      return getChannel().isOpen()
          && (now - heardAt < SILENCE_NANOS
              || undecided.values().stream()
                  .allMatch(claim -> now - claim.madeAt() < SILENCE_NANOS));
    }
  }
}
