package dev.podrpc.internal.transport.amqp.consume;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.ServerExchange;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.BrokerErrors;
import dev.podrpc.internal.transport.amqp.QueueType;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Keeps one queue served. Each queue has a channel of its own, so that an error on one does not
 * affect the others. If that channel closes, this opens another.
 */
final class QueueSubscription {
  private static final Logger log = LoggerFactory.getLogger(QueueSubscription.class);
  private static final BrokerProblem STARTING = new BrokerProblem("not consuming", false);
  private static final long RETRY_NANOS = MILLISECONDS.toNanos(400);

  private final QueueSpec spec;
  private final TakenRequests taken;
  private final Backlog backlog;
  private final Intake intake;
  private volatile @Nullable QueueConsumer consumer;
  private volatile @Nullable BrokerProblem failure;
  private int consumersStarted;
  private long retryAt = System.nanoTime();

  QueueSubscription(QueueSpec spec, Intake intake) {
    this.spec = spec;
    this.intake = intake;
    taken = new TakenRequests(spec);
    backlog = new Backlog(spec.shared().wake());
  }

  TakenRequests taken() {
    return taken;
  }

  Intake intake() {
    return intake;
  }

  /** How many consumers it has started, on all its channels. */
  int consumersStarted() {
    return consumersStarted;
  }

  String nextConsumerTag() {
    return "podrpc-" + ++consumersStarted;
  }

  Backlog backlog() {
    return backlog;
  }

  /** The queue's type, as far as it is known. Only the reconnect loop's thread may ask. */
  QueueType type() {
    QueueConsumer current = consumer;
    return current == null ? QueueType.DEFAULT : current.type();
  }

  /** See {@link ServerExchange#isWantedElsewhere}. */
  boolean hasOtherTakersAndNoBacklog() {
    Backlog.Sample sample = spec.isPerPod() ? null : backlog.sample();
    return sample != null && sample.messages() == 0 && sample.consumers() > (mayDeliver() ? 1 : 0);
  }

  QueueSpec spec() {
    return spec;
  }

  boolean isConsuming() {
    QueueConsumer current = consumer;
    return current != null && current.isConsuming();
  }

  boolean mayDeliver() {
    QueueConsumer current = consumer;
    return current != null && current.mayDeliver();
  }

  /** Whether no request can arrive, and the broker has been told the end of all that did. */
  boolean isOver() {
    QueueConsumer current = consumer;
    return !mayDeliver() && taken.count() == 0 && (current == null || current.hasAckedAll());
  }

  /** Why the last try failed, if it did. */
  @Nullable BrokerProblem failure() {
    return failure;
  }

  /** Why the queue is not declared, or not consumed although that is wanted; or null. */
  @Nullable BrokerProblem problem() {
    QueueConsumer current = consumer;
    if (current != null && current.isDeclared() && (!spec.isWanted() || current.isConsuming())) {
      return null;
    }
    return Objects.requireNonNullElse(failure, STARTING.about(this));
  }

  /**
   * Lets the next channel open at once. The pause is only needed between tries on one connection.
   */
  void endPause() {
    retryAt = System.nanoTime();
  }

  /** Brings the queue to the wanted state. Only the failure of the whole connection is thrown. */
  void maintain(ServerLink link) throws IOException {
    AmqpConnection connection = link.connection;
    QueueConsumer current = consumer;
    try {
      if (current == null || !current.isOpen()) {
        if (retryAt - System.nanoTime() > 0) {
          return;
        }
        retryAt =
            System.nanoTime() + ThreadLocalRandom.current().nextLong(RETRY_NANOS, 2 * RETRY_NANOS);
        Channel channel = connection.openChannel();
        QueueConsumer opened = new QueueConsumer(this, link, channel, current != null);
        channel.addShutdownListener(cause -> channelClosed(opened, cause));
        current = opened;
        consumer = opened;
        channel.basicQos(spec.prefetch());
      }
      current.maintain();
      if (current.isDeclared()) {
        failure = null;
      }
    } catch (IOException | ShutdownSignalException e) {
      report(BrokerErrors.describe(e));
      if (current == null
          || current.isOpen()
          || !connection.isOpen()
          || !current.getChannel().getConnection().isOpen()) {
        throw e;
      }
    }
  }

  void ackSlowRequests() {
    QueueConsumer current = consumer;
    if (current != null && current.isOpen()) {
      current.ackSlowRequests();
    }
  }

  /** Once this returns, the broker has handled all that was written to the channel. */
  void close() throws IOException {
    QueueConsumer current = consumer;
    if (current != null && current.isOpen()) {
      current.close();
    }
  }

  @Override
  public String toString() {
    return "queue \"" + spec.name() + "\"";
  }

  private void channelClosed(QueueConsumer closed, ShutdownSignalException cause) {
    if (!cause.isInitiatedByApplication() && !cause.isHardError()) {
      closed.closedByBroker(cause);
      report(BrokerErrors.describe(cause));
      spec.shared().wake().run();
    }
  }

  private void report(BrokerProblem problem) {
    BrokerProblem named = problem.about(this);
    if (!named.equals(failure)) {
      log.warn("Not serving, and will keep trying: {}", named.text());
    }
    failure = named;
  }
}
