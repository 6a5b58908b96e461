package dev.podrpc.internal.transport.amqp.publish;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AlreadyClosedException;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ReturnCallback;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.BrokerErrors;
import dev.podrpc.internal.transport.amqp.PodExchange;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Publishes to the {@link PodExchange}. The broker closes a channel that lacks the permission, so
 * this has a channel of its own, which is opened when it is first needed. Only the writer's thread
 * uses it.
 *
 * <p>The broker copies each message to every pod, and stops reading a connection that sends them
 * faster than it can do that. So only a few at a time go without a confirm.
 */
final class ControlChannel {
  private static final byte[] NO_BODY = new byte[0];

  private static final int MAX_UNCONFIRMED = 16;
  private static final int MAX_WAITING = 100_000;

  private record Waiting(String queue, AMQP.BasicProperties message) {}

  private final AmqpConnection connection;
  private final Runnable wakeWriter;
  private final Queue<Waiting> waiting = new ArrayDeque<>();
  private volatile long confirmed;
  private @Nullable Channel channel;
  private @Nullable BrokerProblem refusal;
  private final ReturnCallback returned;

  ControlChannel(AmqpConnection connection, ReturnCallback returned, Runnable wakeWriter) {
    this.wakeWriter = wakeWriter;
    this.returned = returned;
    this.connection = connection;
  }

  /** Holds a message until {@link #flush}. If too many wait, the oldest is dropped. */
  void send(String queue, AMQP.BasicProperties message) {
    if (waiting.size() == MAX_WAITING) {
      waiting.remove();
    }
    waiting.add(new Waiting(queue, message));
  }

  void flush() throws IOException {
    while (!waiting.isEmpty()
        && (channel == null
            || !channel.isOpen()
            || channel.getNextPublishSeqNo() - confirmed <= MAX_UNCONFIRMED)) {
      Waiting next = waiting.remove();
      publish(next.queue(), next.message());
    }
  }

  /** Returns why the exchange cannot be used, or null if the message has been written. */
  @Nullable BrokerProblem publish(String queue, AMQP.BasicProperties properties)
      throws IOException {
    if (refusal == null && (channel == null || !channel.isOpen())) {
      connection.betweenBatches(this::open);
    }
    try {
      if (refusal == null) {
        requireNonNull(channel)
            .basicPublish(
                PodExchange.NAME,
                queue,
                PodExchange.FIND.equals(properties.getType())
                    || PodExchange.OWNER.equals(properties.getType()),
                properties,
                NO_BODY);
      }
      return refusal;
    } catch (AlreadyClosedException e) {
      return BrokerErrors.describe(e);
    }
  }

  private void open() throws IOException {
    refusal = PodExchange.prepare(connection);
    if (refusal == null) {
      channel = connection.openChannel();
      channel.addReturnListener(returned);
      confirmed = 0;
      channel.confirmSelect();
      channel.addConfirmListener(this::confirmed, this::confirmed);
    }
  }

  private void confirmed(long number, boolean multiple) {
    confirmed = Math.max(confirmed, number);
    wakeWriter.run();
  }
}
