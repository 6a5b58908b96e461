package dev.podrpc.internal.transport.amqp.consume;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.ShutdownSignalException;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.EventFeed;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.EventExchanges;
import dev.podrpc.internal.transport.amqp.pack.Pack;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns the messages of one served queue, and of its side queues, into requests for its acceptor.
 * It outlives their channels, so it holds what has to be remembered from one channel to the next.
 */
final class Intake {
  /**
   * A pod's own queue cannot deliver a request again, so one that has started need not keep its
   * place in the prefetch.
   */
  private static final long PER_POD_ACK_NANOS = MILLISECONDS.toNanos(500);

  /** An early request keeps its place in the prefetch for at most this long. */
  private static final long HOLD_MILLIS = 1000;

  private final QueueSpec spec;
  private final Scheduler scheduler;
  private final QueueSubscription main;
  private final SideQueues sides;
  private final Comeback comeback;
  private final QueueWait wait = new QueueWait();
  private final ConsumerTimeout consumerTimeout;
  private final Requeuer requeuer;
  private final ClaimLog claims;
  private final @Nullable PoolMembership pool;
  private int reportedRestarts;

  Intake(QueueSpec spec) {
    this.spec = spec;
    main = new QueueSubscription(spec, this);
    sides = new SideQueues(spec, this);
    comeback = new Comeback(main);
    Runnable wake = spec.shared().wake();
    consumerTimeout = new ConsumerTimeout(spec.options().consumerTimeout());
    scheduler = spec.shared().scheduler();
    requeuer = new Requeuer(spec, scheduler, wake, this);
    claims = new ClaimLog(spec);
    pool = spec.isPool() ? new PoolMembership(spec) : null;
  }

  /** Null unless the served queue is a pool's. */
  @Nullable PoolMembership pool() {
    return pool;
  }

  QueueSpec spec() {
    return spec;
  }

  QueueSubscription main() {
    return main;
  }

  SideQueues sides() {
    return sides;
  }

  /** The served queue, and then its side queues. */
  Stream<QueueSubscription> subscriptions() {
    return Stream.concat(Stream.of(main), sides.subscriptions().stream());
  }

  /** How long a request may go without its ack. */
  long ackAfterNanos() {
    return consumerTimeout.ackAfterNanos();
  }

  /** Does the work that goes on even after the pod has left the queue. */
  void tendTakenRequests(AmqpConnection connection) throws IOException {
    EventFeed feed = spec.acceptor().feed();
    if (spec.isPerPod() && feed == null) {
      comeback.maintain(connection);
    } else if (spec.isPerPod() && feed != null && main.isConsuming()) {
      // Whatever was in one of its queues went with that queue's last consumer.
      int restarts =
          subscriptions().mapToInt(each -> Math.max(0, each.consumersStarted() - 1)).sum();
      if (restarts != reportedRestarts) {
        reportedRestarts = restarts;
        feed.resumed().run();
      }
    }
    subscriptions().forEach(QueueSubscription::ackSlowRequests);
    claims.endOverdueClaims();
    if (requeuer.hasWork()) {
      requeuer.run(connection);
    }
  }

  /** It has the type of the served queue, unless it exists. */
  void declareFailedQueue(AmqpConnection connection, Channel channel) throws IOException {
    String name = EventExchanges.failedQueue(spec.name());
    main.type().discover(connection, name, Map.of()).declare(channel, name, Map.of());
  }

  Requeuer requeuer() {
    return requeuer;
  }

  ClaimLog claims() {
    return claims;
  }

  void deliver(
      Deliveries channel, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
    List<Pack.Member> members = Pack.TYPE.equals(properties.getType()) ? Pack.read(body) : null;
    if (members == null) {
      deliver(channel, envelope, new AtomicInteger(1), properties, body);
      return;
    }
    // From here on, each member is a request like any other.
    AtomicInteger unreleased = new AtomicInteger(members.size());
    for (Pack.Member member : members) {
      Objects.requireNonNullElse(properties.getHeaders(), Map.<String, Object>of())
          .forEach(member.headers()::putIfAbsent);
      deliver(
          channel,
          envelope,
          unreleased,
          properties
              .builder()
              .type(null)
              .correlationId(member.id())
              .headers(member.headers())
              .build(),
          member.message());
    }
  }

  private void deliver(
      Deliveries channel,
      Envelope envelope,
      AtomicInteger unreleased,
      AMQP.BasicProperties properties,
      byte[] body) {
    if (!channel.queue.spec().isSide() && !spec.shared().memory().hasRoomFor(body.length)) {
      channel.overflow(
          new DeliveredRequest(
              channel, envelope, unreleased, properties, body, QueueWait.Arrival.AGAIN, wait));
      return;
    }
    QueueWait.Arrival arrival = channel.queue.taken().add(body.length);
    DeliveredRequest request;
    try {
      request =
          new DeliveredRequest(channel, envelope, unreleased, properties, body, arrival, wait);
      channel.add(request);
    } catch (OutOfMemoryError e) {
      channel.queue.taken().remove(body.length);
      throw e;
    }
    admit(request);
  }

  /** Takes a request that its channel has counted. */
  void admit(DeliveredRequest request) {
    // An event may run twice, and must stay with the broker until one run has ended.
    if (request.isRedelivered()
        && request.event() == null
        && consumerTimeout.isDuplicate(request.properties(), request.request())) {
      request.close();
      return;
    }

    if (request.earlierDeliveries() > 0 && !request.isRedelivered()) {
      requeuer.startCopy(() -> receiveWhenDue(request));
    } else {
      receiveWhenDue(request);
    }
  }

  /**
   * A delayed request comes early if a policy has shortened a delay queue's TTL, or one was
   * deleted.
   */
  private void receiveWhenDue(DeliveredRequest request) {
    long early = request.millisEarly();
    if (early == 0) {
      spec.acceptor().accept(request);
    } else if (request.isOrphaned() && !spec.isPerPod()) {
      request.close(); // The broker has taken it back.
    } else if (early <= HOLD_MILLIS) {
      after(early, () -> receiveWhenDue(request));
    } else if (requeuer.canDelay()) {
      putBack(request, Duration.ofMillis(early));
    } else {
      after(HOLD_MILLIS, () -> putBack(request, Duration.ofMillis(request.millisEarly())));
    }
  }

  private void putBack(DeliveredRequest request, Duration delay) {
    requeuer.add(request, delay, () -> after(HOLD_MILLIS, () -> receiveWhenDue(request)));
  }

  private void after(long millis, Runnable step) {
    Future<?> unused =
        scheduler.at(
            System.nanoTime() + MILLISECONDS.toNanos(millis), () -> scheduler.inBackground(step));
  }

  /** Returns the requests that have started, and have gone without an ack for too long. */
  List<DeliveredRequest> dueForAck(Deliveries channel) {
    long limit = spec.isPerPod() ? PER_POD_ACK_NANOS : ackAfterNanos();
    long now = System.nanoTime();
    return channel.unacked().stream()
        .filter(request -> spec.isPerPod() || request.event() == null)
        .filter(request -> request.hasStarted() && now - request.arrivedAt() > limit)
        .toList();
  }

  void channelClosed(Deliveries channel, ShutdownSignalException cause) {
    consumerTimeout.channelClosed(cause, channel.unacked());
  }
}
