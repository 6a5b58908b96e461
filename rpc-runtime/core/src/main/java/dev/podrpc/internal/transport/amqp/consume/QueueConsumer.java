package dev.podrpc.internal.transport.amqp.consume;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.ShutdownSignalException;
import dev.podrpc.internal.transport.EventFeed;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.BrokerQuirks;
import dev.podrpc.internal.transport.amqp.EventExchanges;
import dev.podrpc.internal.transport.amqp.QueueType;
import java.io.IOException;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One channel of a {@link QueueSubscription}. It declares the queue, and starts and stops
 * consuming.
 */
final class QueueConsumer extends DefaultConsumer {
  private static final Logger log = LoggerFactory.getLogger(QueueConsumer.class);

  private static final long POLL_NANOS = MILLISECONDS.toNanos(400);
  private static final long SETTLING_NANOS = SECONDS.toNanos(5);

  /** The broker does not report that an exchange was deleted, and its bindings with it. */
  private static final long REBIND_NANOS = SECONDS.toNanos(10);

  private final QueueSpec spec;
  private final AmqpConnection connection;
  private final QueueSubscription queue;
  private final Intake intake;
  private final Runnable changed;
  private final BrokerQuirks quirks;
  private final AckBatcher acks;
  private final Deliveries deliveries;
  private final QuorumHandover handover;
  private final TemporaryQueue temporary;
  private final @Nullable PoolMembership pool;

  /**
   * The consumers that a quorum queue has cancelled. After a timeout, RabbitMQ 4.3 revives such a
   * consumer with its next ack, unless the pod cancels it too. Each round of {@link #maintain}
   * empties this, and starts at most one consumer.
   */
  private final Queue<String> revivable = new ConcurrentLinkedQueue<>();

  private volatile long deliveredCount;
  private volatile boolean declared;
  private volatile boolean confirmed;
  private volatile @Nullable String consumerTag;
  private volatile boolean followsFault;

  private long polledAt = System.nanoTime();
  private long startedAt;
  private long boundAt = System.nanoTime();
  private volatile QueueType type = QueueType.DEFAULT;

  /** {@code followsFault} says whether this channel replaces one that was lost. */
  QueueConsumer(QueueSubscription queue, ServerLink link, Channel channel, boolean followsFault) {
    super(channel);
    this.queue = queue;
    this.followsFault = followsFault;
    spec = queue.spec();
    connection = link.connection;
    intake = queue.intake();
    changed = spec.shared().wake();
    quirks = connection.quirks();
    acks = new AckBatcher(channel, spec.ackBatch());
    ReplyWriter replies = new ReplyWriter(link, channel, acks, spec.acceptor()::replyRefused);
    deliveries = new Deliveries(queue, link, channel, replies);
    pool = intake.pool();
    temporary = new TemporaryQueue(spec, connection, channel);
    handover = new QuorumHandover(acks, spec.prefetch());
    // A request that was already on its way may arrive after its consumer is cancelled.
    channel.setDefaultConsumer(this);
  }

  boolean isOpen() {
    return connection.isUsable(getChannel());
  }

  QueueType type() {
    return type;
  }

  boolean isDeclared() {
    return declared && isOpen();
  }

  boolean isConsuming() {
    return confirmed && consumerTag != null && isOpen();
  }

  /**
   * True from just before the broker is asked to deliver, until it confirms that it has stopped.
   */
  boolean mayDeliver() {
    return (consumerTag != null || !revivable.isEmpty()) && isOpen();
  }

  /** Starts or stops consuming, as the acceptor wants. */
  void maintain() throws IOException {
    for (String old = revivable.peek(); old != null; old = revivable.peek()) {
      // The AMQP client has forgotten the tag, so its basicCancel would send nothing.
      getChannel().rpc(new AMQP.Basic.Cancel.Builder().consumerTag(old).build());
      revivable.remove();
    }
    if (isConsuming() && mayVanishSilently() && System.nanoTime() - polledAt > POLL_NANOS) {
      polledAt = System.nanoTime();
      if (declare() == 0) {
        handleCancel("");
      }
    }
    if (!declared || (spec.isWanted() && consumerTag == null)) {
      if (spec.isPerPod() && !temporary.isCleared()) {
        return;
      }
      discoverType();
      declare();
      declared = true;
    }
    boolean quorum = type.isQuorum();
    String tag = consumerTag;
    if (tag == null && pool != null && !spec.isWanted()) {
      pool.leave(connection); // Its consumer may have ended with the channel, or been cancelled.
    } else if (tag == null) {
      // Each new consumer gets a full prefetch. A stuck pod would pile those up without end.
      // A temporary queue must have its consumer, or it would expire.
      if (spec.isPerPod() || queue.taken().count() <= spec.prefetch()) {
        confirmed = false;
        start(quorum);
      }
    } else if (!spec.isWanted()) {
      if ((pool == null || pool.isReadyToStop(connection, this::hasBacklog))
          && (!quorum || !spec.hasLeft() || handover.isReadyToLeave())) {
        getChannel().basicCancel(tag);
        if (pool != null) {
          pool.stopped(connection);
        }
        stopped();
      }
    } else if (pool != null && !spec.isSide() && !pool.isJoinedOn(getChannel())) {
      pool.join(connection, getChannel()); // It had begun to leave, or its token was deleted.
    } else if (handover.needsCheck(tag) && seemsDead(tag)) {
      // The queue counts as consumed throughout, so that readiness does not flicker.
      getChannel().basicCancel(tag);
      start(false);
    }
    if (System.nanoTime() - boundAt > REBIND_NANOS && !spec.hasLeft()) {
      bindEvents();
    }
    queue
        .backlog()
        .refresh(getChannel(), spec.name(), quirks.countsTakenMessages() ? spec.prefetch() : 0);
  }

  /** Whether closing the channel would give no request back to the broker. */
  boolean hasAckedAll() {
    return !isOpen() || acks.count() >= deliveredCount;
  }

  void close() throws IOException {
    getChannel().abort();
  }

  @Override
  public void handleDelivery(
      String tag, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {

    deliveredCount = envelope.getDeliveryTag();
    if (handover.delivered(tag, envelope.getDeliveryTag())) {
      changed.run();
    }
    intake.deliver(deliveries, envelope, properties, body);
  }

  @Override
  public void handleCancel(String tag) {
    log.warn(
        "The broker cancelled the consumer of queue \"{}\", which will be declared again",
        spec.name());
    followsFault = true;
    if (type.isQuorum()) {
      revivable.add(tag);
    }
    stopped();
    changed.run();
  }

  /** The broker has closed this channel, and left the connection open. */
  void closedByBroker(ShutdownSignalException cause) {
    intake.channelClosed(deliveries, cause);
  }

  /** See {@link ConsumerTimeout}. */
  void ackSlowRequests() {
    intake.dueForAck(deliveries).forEach(deliveries::ack);
  }

  /** An existing queue is used with the type that it has, since it may hold requests. */
  private void discoverType() throws IOException {
    if (spec.isPerPod()) {
      return;
    }
    boolean wantsQuorum =
        spec.isSide() ? intake.main().type().isQuorum() : spec.options().quorumQueues();
    type =
        (wantsQuorum ? QueueType.QUORUM : QueueType.DEFAULT)
            .discover(connection, spec.name(), spec.arguments(connection));
    String subject = "the type of queue \"" + spec.name() + "\"";
    if (wantsQuorum && !type.isQuorum() && !spec.isSide()) {
      connection
          .warnings()
          .set(
              subject,
              "it is a classic queue although quorumQueues is set, because it already existed or the broker makes no quorum queues");
    } else {
      connection.warnings().clear(subject);
    }
  }

  /** Declares the queue, and returns how many consumers it has. */
  private int declare() throws IOException {
    AMQP.Queue.DeclareOk answer =
        spec.isPerPod()
            ? temporary.declare()
            : type.declare(getChannel(), spec.name(), spec.arguments(connection));
    if (spec.options().delayExchange() != null
        && !spec.isSide()
        && !spec.isPool()
        && !spec.hasEvents()) {
      getChannel().queueBind(spec.name(), spec.options().delayExchange(), spec.name());
    }
    if (consumerTag == null || answer.getConsumerCount() == 0) {
      bindEvents();
    }
    if (consumerTag == null && answer.getMessageCount() > 0) {
      queue.taken().sawBacklog();
    }
    return answer.getConsumerCount();
  }

  /**
   * RabbitMQ removes an auto-deleted queue by its name, a moment after the last consumer has gone.
   * That can hit a new queue of the same name, whose consumer is then told nothing.
   */
  private boolean mayVanishSilently() {
    return quirks.hidesDeletedQueues()
        || (spec.isPerPod() && System.nanoTime() - startedAt < SETTLING_NANOS);
  }

  private void bindEvents() throws IOException {
    boundAt = System.nanoTime();
    EventFeed feed = spec.acceptor().feed();
    if (feed != null && !spec.isSide()) {
      for (String exchange : feed.exchanges()) {
        EventExchanges.bind(connection, getChannel(), spec.name(), exchange);
      }
      if (!spec.isPerPod() && consumerTag == null) {
        intake.declareFailedQueue(connection, getChannel());
      }
    }
  }

  private void start(boolean checkLater) throws IOException {
    // The tag is set first. A close that begins right now, or a cancellation that comes straight
    // after the broker's answer, must see that there is a consumer.
    String next = queue.nextConsumerTag();
    consumerTag = next;
    startedAt = System.nanoTime();
    if (spec.isWanted()) {
      if (checkLater) {
        handover.watch(next);
      }
      // From RabbitMQ 4.3, this makes a quorum queue's limit the one that the pod's acks keep to.
      Map<String, Object> arguments =
          type.isQuorum()
              ? Map.of("x-consumer-timeout", spec.options().consumerTimeout().toMillis())
              : Map.of();
      getChannel().basicConsume(spec.name(), false, next, false, spec.isPerPod(), arguments, this);
      if (pool != null && !spec.isSide()) {
        pool.join(connection, getChannel());
      }
      confirmed = true;
    } else {
      consumerTag = null;
    }
  }

  private boolean hasBacklog() throws IOException {
    return getChannel().queueDeclarePassive(spec.name()).getMessageCount()
        > (quirks.countsTakenMessages() ? queue.taken().count() : 0);
  }

  private void stopped() {
    consumerTag = null;
    acks.resume();
  }

  /**
   * Replacing a consumer can fail a request, as {@link QuorumHandover} explains. So silence is not
   * enough: the consumer must also follow a fault, or be unknown to the queue.
   */
  private boolean seemsDead(String tag) throws IOException {
    boolean suspect = declare() == 0 || followsFault;
    return handover.endCheck(tag) && suspect && tag.equals(consumerTag);
  }
}
