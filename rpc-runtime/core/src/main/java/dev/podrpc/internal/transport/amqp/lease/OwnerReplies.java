package dev.podrpc.internal.transport.amqp.lease;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import dev.podrpc.internal.transport.KeyLease;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.BatchWriter;
import dev.podrpc.internal.transport.amqp.PodExchange;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import java.io.IOException;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/** Answers the callers who ask for a key's owner, on one connection. */
final class OwnerReplies implements BatchWriter.Sink<OwnerReplies.Question> {
  /** A caller whose question is dropped asks again. */
  private static final int MAX_WAITING = 10_000;

  record Question(String name, AMQP.BasicProperties asked) {}

  private final AmqpConnection connection;
  private final KeyLease.Holder holder;
  private final Channel channel;
  private final BlockingQueue<Question> waiting = new LinkedBlockingQueue<>(MAX_WAITING);
  private final BatchWriter<Question> writer;

  OwnerReplies(AmqpConnection connection, KeyLease.Holder holder) throws IOException {
    this.connection = connection;
    this.holder = holder;
    channel = connection.openChannel();
    channel.addShutdownListener(connection::channelClosed);
    writer = new BatchWriter<>(connection, waiting, this);
  }

  void consume(String queue) throws IOException {
    channel.basicConsume(
        queue,
        true,
        (tag, message) -> {
          AMQP.BasicProperties asked = message.getProperties();
          if (PodExchange.OWNER.equals(asked.getType()) && asked.getReplyTo() != null) {
            boolean unused =
                waiting.offer(new Question(message.getEnvelope().getRoutingKey(), asked));
          }
        },
        cancelled -> connection.channelClosed(new IOException("the lease's queue was deleted")));
  }

  void stop() throws InterruptedException {
    writer.stop();
  }

  @Override
  public int write(Question question) throws IOException {
    byte[] answer = holder.answer(question.name());
    if (answer != null) {
      AMQP.BasicProperties reply =
          new AMQP.BasicProperties.Builder()
              .contentType(WireHeaders.contentType(answer))
              .correlationId(question.asked().getCorrelationId())
              .build();
      channel.basicPublish("", question.asked().getReplyTo(), reply, answer);
    }
    return 0;
  }

  @Override
  public boolean isBulk(Question question) {
    return false;
  }
}
