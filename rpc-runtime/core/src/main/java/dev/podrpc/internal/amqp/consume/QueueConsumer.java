package dev.podrpc.internal.amqp.consume;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import dev.podrpc.internal.amqp.BrokerQuirks;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One channel of a {@link QueueSubscription}. It declares the queue, and starts and stops
 * consuming.
 */
final class QueueConsumer extends DefaultConsumer {
  private static final Logger log = LoggerFactory.getLogger(QueueConsumer.class);

  private final QueueSpec spec;
  private final AtomicInteger unfinished;
  private final Runnable changed;
  private final BrokerQuirks quirks;
  private final AckBatcher acks;
  private final ReplyWriter replies;
  private final QuorumHandover handover;
  private volatile boolean declared;
  private volatile boolean confirmed;
  private volatile @Nullable String consumerTag;
  private volatile boolean followsFault;
  private int consumersStarted;

  /**
   * @param followsFault whether this channel replaces one that was lost
   * @param unfinished counts the queue's unfinished requests, including those of earlier channels
   * @param changed is called when {@link #maintain} has something to do
   */
  @SuppressWarnings("MissingSummary")
  QueueConsumer(
      QueueSpec spec,
      Channel channel,
      boolean followsFault,
      AtomicInteger unfinished,
      Consumer<ReplyWriter.Finished> toWriterThread,
      Runnable changed) {
    super(channel);
    this.spec = spec;
    this.followsFault = followsFault;
    this.unfinished = unfinished;
    this.changed = changed;
    quirks = BrokerQuirks.of(channel);
    acks = new AckBatcher(channel, spec.ackBatch());
    replies =
        new ReplyWriter(
            channel, acks, toWriterThread.andThen(finished -> unfinished.decrementAndGet()));
    handover = new QuorumHandover(acks, spec.prefetch());
    // A request that was already on its way may arrive after its consumer is cancelled.
    channel.setDefaultConsumer(this);
  }

  boolean isDeclared() {
    return declared && getChannel().isOpen();
  }

  boolean isConsuming() {
    return confirmed && mayDeliver();
  }

  /**
   * True from just before the broker is asked to deliver, until it confirms that it has stopped.
   */
  boolean mayDeliver() {
    return consumerTag != null && getChannel().isOpen();
  }

  /**
   * Starts or stops consuming, as needed.
   *
   * @param wanted whether the pod should be taking requests from this queue now
   * @param leaving whether the pod is leaving for good, and not just pausing
   */
  void maintain(BooleanSupplier wanted, BooleanSupplier leaving) throws IOException {
    if (isConsuming() && quirks.hidesDeletedQueues() && declare() == 0) {
      handleCancel("");
    }
    if (!declared || (wanted.getAsBoolean() && consumerTag == null)) {
      declare();
      declared = true;
    }
    boolean quorum = spec.kind() == QueueSpec.Kind.QUORUM;
    String tag = consumerTag;
    if (tag == null) {
      // Each new consumer gets a full prefetch. A stuck pod would pile those up without end.
      if (unfinished.get() <= spec.prefetch()) {
        confirmed = false;
        start(wanted, quorum);
      }
    } else if (!wanted.getAsBoolean()) {
      if (!quorum || !leaving.getAsBoolean() || handover.isReadyToLeave()) {
        getChannel().basicCancel(tag);
        stopped();
      }
    } else if (handover.needsCheck(tag) && seemsDead(tag)) {
      // The queue counts as consumed throughout, so that readiness does not flicker.
      getChannel().basicCancel(tag);
      start(wanted, false);
    }
  }

  @Override
  public void handleDelivery(
      String tag, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
    unfinished.incrementAndGet();
    if (handover.delivered(tag, envelope.getDeliveryTag())) {
      changed.run();
    }
    spec.receiver().accept(new DeliveredRequest(replies, envelope, properties, body));
  }

  @Override
  public void handleCancel(String tag) {
    log.warn(
        "The broker cancelled the consumer of queue \"{}\", which will be declared again",
        spec.name());
    followsFault = true;
    stopped();
    changed.run();
  }

  /** Declares the queue, and returns how many consumers it has. */
  private int declare() throws IOException {
    boolean perPod = spec.kind() == QueueSpec.Kind.PER_POD;
    Map<String, Object> arguments =
        spec.kind() == QueueSpec.Kind.QUORUM ? Map.of("x-queue-type", "quorum") : Map.of();
    AMQP.Queue.DeclareOk queue =
        getChannel().queueDeclare(spec.name(), !perPod, perPod, perPod, arguments);
    if (spec.exchange() != null) {
      getChannel().queueBind(spec.name(), spec.exchange(), spec.name());
    }
    return queue.getConsumerCount();
  }

  private void start(BooleanSupplier wanted, boolean checkLater) throws IOException {
    // The tag is set first. A close that begins right now, or a cancellation that comes straight
    // after the broker's answer, must see that there is a consumer.
    String next = "podrpc-" + ++consumersStarted;
    consumerTag = next;
    if (wanted.getAsBoolean()) {
      if (checkLater) {
        handover.watch(next);
      }
      getChannel().basicConsume(spec.name(), false, next, this);
      confirmed = true;
    } else {
      consumerTag = null;
    }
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
