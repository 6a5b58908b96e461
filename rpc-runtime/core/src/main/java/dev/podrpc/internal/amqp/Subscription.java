package dev.podrpc.internal.amqp;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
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

  private final QueueSpec spec;
  private final Runnable changed;
  private final AtomicInteger unfinished = new AtomicInteger();
  private volatile @Nullable Feed feed;
  private volatile @Nullable Problem failure;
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
    return current != null && current.isConsuming();
  }

  boolean mayDeliver() {
    Feed current = feed;
    return current != null && current.mayDeliver();
  }

  /** Why the last try failed, if it did. */
  @Nullable Problem failure() {
    return failure;
  }

  /** Null if the queue is as it should be. */
  @Nullable Problem problem(boolean wanted) {
    Feed current = feed;
    if (current != null && current.isDeclared() && (!wanted || current.isConsuming())) {
      return null;
    }
    return Objects.requireNonNullElse(failure, STARTING.about(this));
  }

  /** Lets the next try come at once. The pause only paces channels on one connection. */
  void endPause() {
    retryAt = System.nanoTime();
  }

  /** Brings the queue to the wanted state. Only the failure of the whole connection is thrown. */
  void maintain(
      Session session,
      BooleanSupplier wanted,
      BooleanSupplier left,
      Consumer<Replies.Finished> toWriter)
      throws IOException {
    Feed current = feed;
    try {
      if (current == null || !current.getChannel().isOpen()) {
        if (retryAt - System.nanoTime() > 0) {
          return;
        }
        retryAt =
            System.nanoTime() + ThreadLocalRandom.current().nextLong(RETRY_NANOS, 2 * RETRY_NANOS);
        Channel channel = session.openChannel();
        channel.addShutdownListener(this::channelClosed);
        current = new Feed(spec, channel, current != null, unfinished, toWriter, changed);
        feed = current;
        channel.basicQos(spec.prefetch());
      }
      current.maintain(wanted, left);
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

  private void channelClosed(ShutdownSignalException cause) {
    if (!cause.isInitiatedByApplication() && !cause.isHardError()) {
      report(Problem.of(cause));
      changed.run();
    }
  }

  private void report(Problem problem) {
    Problem named = problem.about(this);
    if (!named.equals(failure)) {
      log.warn("Not serving, and will keep trying: {}", named.text());
    }
    failure = named;
  }
}
