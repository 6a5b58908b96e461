package dev.podrpc.internal.transport.amqp.consume;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.BrokerErrors;
import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.Consumer;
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
  private final Runnable changed;
  private final Intake intake;
  private volatile @Nullable QueueConsumer consumer;
  private volatile @Nullable BrokerProblem failure;
  private long retryAt = System.nanoTime();

  QueueSubscription(QueueSpec spec, Scheduler scheduler, Runnable changed) {
    intake = new Intake(spec, scheduler, changed);
    this.spec = spec;
    this.changed = changed;
  }

  /** How many requests were taken, on this channel or an earlier one, and have not finished. */
  int unfinished() {
    return intake.taken().count();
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
  void maintain(AmqpConnection connection, Consumer<ReplyWriter.Item> toWriterThread)
      throws IOException {
    QueueConsumer current = consumer;
    try {
      if (current == null || !current.isOpen()) {
        if (retryAt - System.nanoTime() > 0) {
          return;
        }
        retryAt =
            System.nanoTime() + ThreadLocalRandom.current().nextLong(RETRY_NANOS, 2 * RETRY_NANOS);
        Channel channel = connection.openChannel();
        QueueConsumer opened =
            new QueueConsumer(
                spec, connection, channel, current != null, intake, toWriterThread, changed);
        channel.addShutdownListener(cause -> channelClosed(opened, cause));
        current = opened;
        consumer = opened;
        channel.basicQos(spec.prefetch());
      }
      current.maintain();
      failure = null;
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

  /** Does the work that goes on even after the pod has left the queue. */
  void tendTakenRequests(AmqpConnection connection) throws IOException {
    QueueConsumer current = consumer;
    if (current != null && current.isOpen()) {
      current.ackSlowRequests();
    }
    intake.claims().run(connection);
    if (intake.requeuer().hasWork()) {
      intake.requeuer().run(connection);
    }
  }

  /** Once this returns, the broker has handled all that was written to the channel. */
  void close() throws IOException {
    QueueConsumer current = consumer;
    if (current != null && current.isOpen()) {
      current.getChannel().abort();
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
      changed.run();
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
