package dev.podrpc.internal.amqp;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One channel of a {@link Subscription}. It starts and stops the queue's consumer. */
final class Feed extends DefaultConsumer {
  private static final Logger log = LoggerFactory.getLogger(Feed.class);

  /** Longer than the 5 s that a deleted quorum queue waits for a member that lags. */
  private static final long TRIAL_NANOS = MILLISECONDS.toNanos(7000);

  /** Just under two of the link's ticks. */
  private static final long FILL_NANOS = MILLISECONDS.toNanos(900);

  private final QueueSpec spec;
  private final AtomicInteger unfinished;
  private final Runnable changed;
  private final Replies replies;
  private final boolean isToldOfCancels;
  private volatile boolean declared;
  private volatile boolean confirmed;
  private volatile @Nullable String consumerTag;
  private int consumers;

  private volatile boolean followsFault;
  private volatile @Nullable String onTrial;
  private long trialEnds;

  private volatile long delivered;
  private volatile long fullAt = Long.MAX_VALUE;
  private long fillEnds;

  /** {@code unfinished} counts the requests at work, of this feed and of those before it. */
  Feed(
      QueueSpec spec,
      Channel channel,
      boolean followsFault,
      AtomicInteger unfinished,
      Consumer<Replies.Finished> toWriter,
      Runnable changed) {
    super(channel);
    this.spec = spec;
    this.followsFault = followsFault;
    this.unfinished = unfinished;
    this.changed = changed;
    isToldOfCancels =
        channel.getConnection().getServerProperties().get("capabilities")
                instanceof Map<?, ?> offered
            && offered.containsKey("consumer_cancel_notify");
    replies =
        new Replies(
            channel, spec.ackBatch(), toWriter.andThen(finished -> unfinished.decrementAndGet()));
    // A request that was already on its way may arrive after its consumer is cancelled.
    channel.setDefaultConsumer(this);
  }

  boolean isDeclared() {
    return declared && getChannel().isOpen();
  }

  boolean isConsuming() {
    return confirmed && mayDeliver();
  }

  /** True from before the broker is asked to deliver until it has said that it has stopped. */
  boolean mayDeliver() {
    return consumerTag != null && getChannel().isOpen();
  }

  /** Takes one step to the wanted state. {@code left} means that it will never be wanted again. */
  void maintain(BooleanSupplier wanted, BooleanSupplier left) throws IOException {
    if (isConsuming() && !isToldOfCancels && declare() == 0) {
      handleCancel(""); // Qpid deletes a queue without a word to its consumers.
    }
    if (!declared || (wanted.getAsBoolean() && consumerTag == null)) {
      declare();
      declared = true;
    }
    boolean quorum = spec.kind() == QueueSpec.Kind.QUORUM;
    String tag = consumerTag;
    if (tag == null) {
      // Each consumer has a fresh prefetch, which would add up without end at a pod that is stuck.
      if (unfinished.get() <= spec.prefetch()) {
        confirmed = false;
        start(wanted, quorum);
      }
    } else if (!wanted.getAsBoolean()) {
      if (!quorum || !left.getAsBoolean() || hasFilledUp()) {
        getChannel().basicCancel(tag);
        consumerTag = null;
        replies.releaseAcks();
      }
    } else if (failsTrial(tag)) {
      // The queue counts as consumed throughout, so that readiness does not flicker.
      getChannel().basicCancel(tag);
      start(wanted, false);
    }
  }

  @Override
  public void handleDelivery(
      String tag, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
    unfinished.incrementAndGet();
    if (tag.equals(onTrial)) {
      onTrial = null;
    }
    delivered = envelope.getDeliveryTag();
    if (delivered == fullAt) {
      changed.run();
    }
    spec.intake().accept(new Delivered(replies, envelope, properties, body));
  }

  @Override
  public void handleCancel(String tag) {
    log.warn(
        "The broker cancelled the consumer of queue \"{}\", which will be declared again",
        spec.name());
    followsFault = true;
    consumerTag = null;
    replies.releaseAcks();
    changed.run();
  }

  /** Returns how many consumers the queue has. */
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

  private void start(BooleanSupplier wanted, boolean withTrial) throws IOException {
    // Set first, so that neither a close at this moment nor a cancel just behind the broker's
    // answer can miss it.
    String next = "podrpc-" + ++consumers;
    consumerTag = next;
    if (wanted.getAsBoolean()) {
      onTrial = withTrial ? next : null;
      getChannel().basicConsume(spec.name(), false, next, this);
      trialEnds = System.nanoTime() + TRIAL_NANOS;
      confirmed = true;
    } else {
      consumerTag = null;
    }
  }

  /**
   * A quorum queue that is slow to be deleted accepts consumers that get neither a request nor a
   * cancel, ever. Replacing one has a risk (see {@link #hasFilledUp}), so being idle is not enough:
   * there must have been a fault, or the queue must know of no consumer.
   */
  private boolean failsTrial(String tag) throws IOException {
    if (!tag.equals(onTrial) || trialEnds - System.nanoTime() > 0) {
      return false;
    }
    boolean suspect = declare() == 0 || followsFault;
    boolean idle = tag.equals(onTrial);
    onTrial = null;
    return suspect && idle && tag.equals(consumerTag);
  }

  /**
   * A quorum queue takes back a request that crosses a cancel, and marks it as redelivered. Nothing
   * is on its way to a consumer whose prefetch is full, so acks are held until it is, or time is
   * up.
   */
  private boolean hasFilledUp() {
    if (fullAt == Long.MAX_VALUE) {
      fillEnds = System.nanoTime() + FILL_NANOS;
      fullAt = replies.holdAcks() + spec.prefetch();
    }
    return delivered >= fullAt || System.nanoTime() - fillEnds > 0;
  }
}
