package dev.podrpc.internal.transport.amqp.consume;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.ShutdownSignalException;
import dev.podrpc.internal.transport.amqp.BrokerErrors;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Copes with the broker's {@code consumer_timeout}. If a request is not acknowledged in that time,
 * the broker closes the channel and delivers all of its requests again.
 *
 * <p>So a request that takes long is acknowledged before it has finished. The broker does not
 * announce its limit, but names it when it closes a channel, and a lower limit than expected is
 * learnt from that. The requests of the closed channel go on running, and their second deliveries
 * are dropped.
 */
final class ConsumerTimeout {
  private static final Logger log = LoggerFactory.getLogger(ConsumerTimeout.class);

  private static final long REMEMBER_NANOS = SECONDS.toNanos(60);

  private record Identity(
      @Nullable String replyTo, @Nullable String correlationId, int length, int hash) {
    Identity(AMQP.BasicProperties properties, byte[] body) {
      this(
          properties.getReplyTo(),
          properties.getCorrelationId(),
          body.length,
          Arrays.hashCode(body));
    }
  }

  private volatile long limitNanos;

  // One channel's prefetch bounds the list.
  @GuardedBy("this")
  private final List<Identity> stillRunning = new ArrayList<>();

  @GuardedBy("this")
  private long forgetAt;

  ConsumerTimeout(Duration expected) {
    limitNanos = expected.toNanos();
  }

  /** How long a request may go without its ack. The consumer checks that twice a second. */
  long ackAfterNanos() {
    return Math.max(limitNanos / 4, limitNanos - limitNanos / 10 - SECONDS.toNanos(2));
  }

  /** The broker has closed a channel, and the connection is still open. */
  synchronized void channelClosed(
      ShutdownSignalException cause, Collection<DeliveredRequest> unacked) {
    Optional<Long> limit = BrokerErrors.consumerTimeout(cause);
    if (limit.isPresent()) {
      limitNanos = MILLISECONDS.toNanos(limit.get());
      log.warn(
          "The broker's consumer_timeout is {} ms. Give that to consumerTimeout(...), so that each new pod does not have to find out",
          limit.get());
    }
    stillRunning.clear();
    unacked.forEach(
        request -> stillRunning.add(new Identity(request.properties(), request.request())));
    forgetAt = System.nanoTime() + REMEMBER_NANOS;
  }

  /** Whether a redelivered request is one that this pod already has. */
  synchronized boolean isDuplicate(AMQP.BasicProperties properties, byte[] body) {
    return !stillRunning.isEmpty()
        && forgetAt - System.nanoTime() > 0
        && stillRunning.remove(new Identity(properties, body));
  }
}
