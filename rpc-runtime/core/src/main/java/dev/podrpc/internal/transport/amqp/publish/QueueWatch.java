package dev.podrpc.internal.transport.amqp.publish;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.Command;
import com.rabbitmq.client.ShutdownSignalException;
import dev.podrpc.internal.transport.QueueState;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.BrokerErrors;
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

  // Each refusal leaves an error in the broker's log.
  private static final long PAUSE_IF_FAILED_NANOS = SECONDS.toNanos(10);
  private static final long PAUSE_IF_FORBIDDEN_NANOS = MINUTES.toNanos(10);

  private record Answer(@Nullable QueueState state, long askedAt, long nextAt) {}

  private final Cache<String, Answer> answers =
      Caffeine.newBuilder().executor(Runnable::run).maximumSize(1000).build();

  private volatile String asked = "";

  // Only the reconnect loop's thread uses these.
  private @Nullable Channel channel;
  private Future<?> question = CompletableFuture.completedFuture(null);

  /** The state of a queue, if that is known and recent. */
  @Nullable QueueState stateOf(String queue) {
    Answer last = answers.getIfPresent(queue);
    return last != null && System.nanoTime() - last.askedAt() < VALID_NANOS ? last.state() : null;
  }

  /** The one of these queues to ask about now, or null if the rules allow none. */
  @Nullable String choose(AmqpConnection connection, Stream<String> queues) {
    boolean isAsking = channel != null && connection.isUsable(channel) && !question.isDone();
    long now = System.nanoTime();
    return isAsking || !connection.linkCheck().wasPromptJustNow()
        ? null
        : queues.filter(each -> isDue(each, now)).findAny().orElse(null);
  }

  /** It does not wait for the answer. */
  void ask(AmqpConnection connection, String queue) throws IOException {
    if (channel == null || !connection.isUsable(channel)) {
      channel = connection.openChannel();
      channel.addShutdownListener(this::closed);
    }
    long now = System.nanoTime();
    boolean countsWaiting = !connection.quirks().countsTakenMessages();
    asked = queue;
    question =
        channel
            .asyncCompletableRpc(new AMQP.Queue.Declare.Builder().queue(queue).passive().build())
            .thenAccept(
                reply ->
                    answers.put(
                        queue, new Answer(read(reply, countsWaiting), now, now + PAUSE_NANOS)));
  }

  private void closed(ShutdownSignalException cause) {
    long now = System.nanoTime();
    boolean isForbidden = BrokerErrors.lacksPermission(BrokerErrors.describe(cause));
    answers.put(
        asked,
        new Answer(
            null, now, now + (isForbidden ? PAUSE_IF_FORBIDDEN_NANOS : PAUSE_IF_FAILED_NANOS)));
  }

  private boolean isDue(String queue, long now) {
    Answer last = answers.getIfPresent(queue);
    return last == null || now - last.nextAt() > 0;
  }

  private static @Nullable QueueState read(Command reply, boolean countsWaiting) {
    AMQP.Queue.DeclareOk queue = (AMQP.Queue.DeclareOk) reply.getMethod();
    return countsWaiting || queue.getConsumerCount() == 0
        ? new QueueState(queue.getConsumerCount(), queue.getMessageCount())
        : null;
  }
}
