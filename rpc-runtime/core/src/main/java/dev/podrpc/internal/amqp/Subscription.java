package dev.podrpc.internal.amqp;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.DefaultConsumer;
import com.rabbitmq.client.Envelope;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one queue declared, and consumed while that is wanted, on a channel of its own. */
final class Subscription {
  private static final Logger log = LoggerFactory.getLogger(Subscription.class);
  private static final Problem STARTING = new Problem("not consuming", false);
  private static final long RETRY_NANOS = MILLISECONDS.toNanos(400);

  /**
   * A deleted quorum queue waits up to 5 s for a member that lags. Meanwhile it accepts consumers,
   * which get neither a request nor a cancel, ever. So one that stays idle for longer is in doubt.
   */
  private static final long TRIAL_NANOS = MILLISECONDS.toNanos(7000);

  private final QueueSpec spec;
  private final Runnable changed;
  private final AtomicInteger unfinished = new AtomicInteger();
  private volatile @Nullable Feed feed;
  private volatile @Nullable Problem failure;
  private volatile boolean hasLostConsumer;
  private long retryAt = System.nanoTime();

  Subscription(QueueSpec spec, Runnable changed) {
    this.spec = spec;
    this.changed = changed;
  }

  /** How many requests were taken, on this channel or an earlier one, and are still at work. */
  int unfinished() {
    return unfinished.get();
  }

  QueueSpec spec() {
    return spec;
  }

  boolean isConsuming() {
    Feed current = feed;
    return current != null && current.confirmed && mayDeliver();
  }

  /** True from before the broker is asked to deliver until it has said that it has stopped. */
  boolean mayDeliver() {
    Feed current = feed;
    return current != null && current.consumerTag != null && current.getChannel().isOpen();
  }

  /** Why the last try failed, if it did. */
  @Nullable Problem failure() {
    return failure;
  }

  /** Null if the queue is as it should be. */
  @Nullable Problem problem(boolean wanted) {
    Feed current = feed;
    if (current != null
        && current.declared
        && current.getChannel().isOpen()
        && (!wanted || isConsuming())) {
      return null;
    }
    return Objects.requireNonNullElse(failure, STARTING.about(this));
  }

  /** Lets the next try come at once. The pause only paces channels on one connection. */
  void endPause() {
    retryAt = System.nanoTime();
  }

  /** Brings the queue to the wanted state. Only the failure of the whole connection is thrown. */
  void maintain(Session session, BooleanSupplier wanted, Consumer<Replies.Finished> toWriter)
      throws IOException {
    Feed current = feed;
    try {
      if (current == null || !current.getChannel().isOpen()) {
        if (retryAt - System.nanoTime() > 0) {
          return;
        }
        retryAt =
            System.nanoTime() + ThreadLocalRandom.current().nextLong(RETRY_NANOS, 2 * RETRY_NANOS);
        if (current != null) {
          hasLostConsumer = true;
        }
        current = new Feed(session.openChannel(), toWriter);
        feed = current;
        current.getChannel().basicQos(spec.prefetch());
      }
      if (isConsuming() && !current.isToldOfCancels && declare(current.getChannel()) == 0) {
        current.handleCancel(""); // Qpid deletes a queue without a word to its consumers.
      }
      if (!current.declared || (wanted.getAsBoolean() && current.consumerTag == null)) {
        declare(current.getChannel());
        current.declared = true;
      }
      current.consume(wanted);
      failure = null;
    } catch (IOException | ShutdownSignalException e) {
      report(Problem.of(e));
      if (current == null
          || current.getChannel().isOpen()
          || !current.getChannel().getConnection().isOpen()) {
        throw e;
      }
    }
  }

  /** Once this returns, the broker has handled all that was written to the channel. */
  void close() throws IOException {
    Feed current = feed;
    if (current != null) {
      current.getChannel().abort();
    }
  }

  @Override
  public String toString() {
    return "queue \"" + spec.name() + "\"";
  }

  /** Returns how many consumers the queue has. */
  private int declare(Channel channel) throws IOException {
    boolean perPod = spec.kind() == QueueSpec.Kind.PER_POD;
    Map<String, Object> arguments =
        spec.kind() == QueueSpec.Kind.QUORUM ? Map.of("x-queue-type", "quorum") : Map.of();
    int consumers =
        channel.queueDeclare(spec.name(), !perPod, perPod, perPod, arguments).getConsumerCount();
    if (spec.exchange() != null) {
      channel.queueBind(spec.name(), spec.exchange(), spec.name());
    }
    return consumers;
  }

  private void report(Problem problem) {
    Problem named = problem.about(this);
    if (!named.equals(failure)) {
      log.warn("Not serving, and will keep trying: {}", named.text());
    }
    failure = named;
  }

  /** One channel's life. */
  private final class Feed extends DefaultConsumer {
    private final Replies replies;
    private final boolean isToldOfCancels;
    private volatile boolean declared;
    private volatile boolean confirmed;
    private volatile @Nullable String consumerTag;
    private volatile @Nullable String onTrial;
    private long trialEnds;
    private int consumers;

    Feed(Channel channel, Consumer<Replies.Finished> toWriter) {
      super(channel);
      isToldOfCancels =
          channel.getConnection().getServerProperties().get("capabilities")
                  instanceof Map<?, ?> offered
              && offered.containsKey("consumer_cancel_notify");
      replies =
          new Replies(
              channel, spec.ackBatch(), toWriter.andThen(finished -> unfinished.decrementAndGet()));
      // A request that was already on its way may arrive after its consumer is cancelled.
      channel.setDefaultConsumer(this);
      channel.addShutdownListener(
          cause -> {
            if (!cause.isInitiatedByApplication() && !cause.isHardError()) {
              report(Problem.of(cause));
              changed.run();
            }
          });
    }

    void consume(BooleanSupplier wanted) throws IOException {
      String tag = consumerTag;
      // Each consumer has a fresh prefetch, which would add up without end at a pod that is stuck.
      if (tag == null && unfinished() <= spec.prefetch()) {
        confirmed = false;
        start(wanted, spec.kind() == QueueSpec.Kind.QUORUM);
      } else if (tag != null && !wanted.getAsBoolean()) {
        getChannel().basicCancel(tag);
        consumerTag = null;
      } else if (tag != null && failsTrial(tag)) {
        // The queue counts as consumed throughout, so that readiness does not flicker.
        getChannel().basicCancel(tag);
        start(wanted, false);
      }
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
     * A cancel can turn a request that is just on its way into a redelivery, so being idle is not
     * enough: there must have been a fault, or the queue must know of no consumer.
     */
    private boolean failsTrial(String tag) throws IOException {
      if (!tag.equals(onTrial) || trialEnds - System.nanoTime() > 0) {
        return false;
      }
      boolean suspect = declare(getChannel()) == 0 || hasLostConsumer;
      boolean idle = tag.equals(onTrial);
      onTrial = null;
      return suspect && idle && tag.equals(consumerTag);
    }

    @Override
    public void handleDelivery(
        String tag, Envelope envelope, AMQP.BasicProperties properties, byte[] body) {
      if (tag.equals(onTrial)) {
        onTrial = null;
      }
      unfinished.incrementAndGet();
      spec.intake().accept(new Delivered(replies, envelope, properties, body));
    }

    @Override
    public void handleCancel(String tag) {
      log.warn(
          "The broker cancelled the consumer of {}, which will be declared again",
          Subscription.this);
      hasLostConsumer = true;
      consumerTag = null;
      changed.run();
    }
  }
}
