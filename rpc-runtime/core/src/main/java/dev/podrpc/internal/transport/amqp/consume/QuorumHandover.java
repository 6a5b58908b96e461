package dev.podrpc.internal.transport.amqp.consume;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import org.jspecify.annotations.Nullable;

/**
 * The extra care that a consumer of a quorum queue needs when it leaves and when it starts.
 *
 * <p><b>Leaving.</b> If a request is on its way when the consumer is cancelled, a quorum queue
 * takes it back and marks it as redelivered. Unless it is idempotent, it then fails without having
 * run. RabbitMQ sends nothing to a consumer that has reached its prefetch limit, so a consumer
 * first holds its acks back until it has reached that limit.
 *
 * <p><b>Starting.</b> A quorum queue that is slow to be deleted still accepts consumers, and never
 * sends them a request or a cancellation. So a new consumer that gets nothing is checked once.
 */
final class QuorumHandover {
  /** Longer than the 5 s for which a deleted quorum queue waits for a member that lags. */
  private static final long CHECK_AFTER_NANOS = MILLISECONDS.toNanos(7000);

  /** Just under two rounds of the reconnect loop. */
  private static final long MAX_FILL_NANOS = MILLISECONDS.toNanos(900);

  private final AckBatcher acks;
  private final int prefetch;
  private volatile long lastDelivered;
  private volatile long fullAt = Long.MAX_VALUE;
  private long fillEnds;
  private volatile @Nullable String silentConsumer;
  private long checkAt;

  QuorumHandover(AckBatcher acks, int prefetch) {
    this.acks = acks;
    this.prefetch = prefetch;
  }

  /** Records a delivery. Returns true if it is the one that fills the prefetch. */
  boolean delivered(String consumerTag, long deliveryTag) {
    if (consumerTag.equals(silentConsumer)) {
      silentConsumer = null;
    }
    lastDelivered = deliveryTag;
    return deliveryTag == fullAt;
  }

  /** Starts to hold acks back. Returns true once the prefetch is full, or the time for it is up. */
  boolean isReadyToLeave() {
    if (fullAt == Long.MAX_VALUE) {
      fillEnds = System.nanoTime() + MAX_FILL_NANOS;
      fullAt = acks.pause() + prefetch;
    }
    return lastDelivered >= fullAt || System.nanoTime() - fillEnds > 0;
  }

  /** Notes that a consumer is about to start. */
  void watch(String consumerTag) {
    silentConsumer = consumerTag;
    checkAt = System.nanoTime() + CHECK_AFTER_NANOS;
  }

  /** Whether a consumer has had nothing since it started, and its check is due. */
  boolean needsCheck(String consumerTag) {
    return consumerTag.equals(silentConsumer) && System.nanoTime() - checkAt >= 0;
  }

  /** Ends the check. Returns whether the consumer has still had nothing. */
  boolean endCheck(String consumerTag) {
    boolean silent = consumerTag.equals(silentConsumer);
    silentConsumer = null;
    return silent;
  }
}
