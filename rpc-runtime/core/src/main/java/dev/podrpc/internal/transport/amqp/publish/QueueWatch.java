package dev.podrpc.internal.transport.amqp.publish;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Command;
import dev.podrpc.internal.transport.QueueState;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Asks the broker about the queues of calls that are close to a timeout, so that the timeout can
 * say why. Timeouts come in floods, and often because the broker is slow. So a queue is asked about
 * at most once a second, one question is open at a time, and a broker that is behind gets none.
 */
final class QueueWatch {
  /** How old an answer may be, and so how long before its deadline a call is worth a question. */
  static final long VALID_NANOS = SECONDS.toNanos(2);

  private static final long PAUSE_NANOS = SECONDS.toNanos(1);

  /** A refusal usually means a missing permission, and leaves an error in the broker's log. */
  private static final long PAUSE_AFTER_REFUSAL_NANOS = MINUTES.toNanos(10);

  private record Answer(@Nullable QueueState state, long askedAt, long pause) {}

  private final Cache<String, Answer> answers =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(1000).build();

  // Only the reconnect loop's thread uses these.
  private @Nullable Channel channel;
  private Future<?> question = CompletableFuture.completedFuture(null);

  /** The state of a queue, if that is known and recent. */
  @Nullable QueueState stateOf(String queue) {
    Answer last = answers.getIfPresent(queue);
    return last != null && System.nanoTime() - last.askedAt() < VALID_NANOS ? last.state() : null;
  }

  /** Asks about one of these queues, if the rules allow it. It does not wait for the answer. */
  void ask(AmqpConnection connection, Stream<String> queues) throws IOException {
    Channel open = channel != null && connection.isUsable(channel) ? channel : null;
    if ((open != null && !question.isDone()) || !connection.linkCheck().wasPromptJustNow()) {
      return;
    }
    long now = System.nanoTime();
    String queue = queues.filter(each -> isDue(each, now)).findAny().orElse(null);
    if (queue == null) {
      return;
    }
    channel = open != null ? open : connection.openChannel();
    boolean countsWaiting = !connection.quirks().countsTakenMessages();
    answers.put(queue, new Answer(stateOf(queue), now, PAUSE_AFTER_REFUSAL_NANOS));
    question =
        channel
            .asyncCompletableRpc(new AMQP.Queue.Declare.Builder().queue(queue).passive().build())
            .thenAccept(
                reply ->
                    answers.put(queue, new Answer(read(reply, countsWaiting), now, PAUSE_NANOS)));
  }

  /** A question that was lost with its connection was not refused. */
  void reconnected() {
    answers.invalidateAll();
  }

  private boolean isDue(String queue, long now) {
    Answer last = answers.getIfPresent(queue);
    return last == null || now - last.askedAt() > last.pause();
  }

  private static @Nullable QueueState read(Command reply, boolean countsWaiting) {
    AMQP.Queue.DeclareOk queue = (AMQP.Queue.DeclareOk) reply.getMethod();
    return countsWaiting || queue.getConsumerCount() == 0
        ? new QueueState(queue.getConsumerCount(), queue.getMessageCount())
        : null;
  }
}
