package dev.podrpc.internal.transport.amqp.consume;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** What the broker last said of one queue. It is asked only while someone wants to know. */
final class Backlog {
  private static final long ASK_EVERY_NANOS = MILLISECONDS.toNanos(100);
  private static final long VALID_NANOS = SECONDS.toNanos(1);

  /** {@code messages} are those that no pod has taken. */
  record Sample(int messages, int consumers, long takenAt) {}

  private final Runnable wake;
  private final AtomicBoolean isWanted = new AtomicBoolean();
  private volatile @Nullable Sample last;

  Backlog(Runnable wake) {
    this.wake = wake;
  }

  /** Returns a recent sample, or null if there is none yet. */
  @Nullable Sample sample() {
    Sample known = last;
    long age = known == null ? Long.MAX_VALUE : System.nanoTime() - known.takenAt();
    if (age > ASK_EVERY_NANOS && !isWanted.getAndSet(true)) {
      wake.run();
    }
    return age < VALID_NANOS ? known : null;
  }

  /**
   * Runs on the reconnect loop's thread. {@code overcount} is how many too many the broker may
   * count for each consumer.
   */
  void refresh(Channel channel, String queue, int overcount) throws IOException {
    if (isWanted.getAndSet(false)) {
      long now = System.nanoTime();
      AMQP.Queue.DeclareOk answer = channel.queueDeclarePassive(queue);
      long waiting = answer.getMessageCount() - (long) overcount * answer.getConsumerCount();
      last = new Sample((int) Math.max(0, waiting), answer.getConsumerCount(), now);
    }
  }
}
