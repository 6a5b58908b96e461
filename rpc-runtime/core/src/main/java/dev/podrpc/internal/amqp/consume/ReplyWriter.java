package dev.podrpc.internal.amqp.consume;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AlreadyClosedException;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import dev.podrpc.internal.amqp.AmqpConnection;
import dev.podrpc.internal.amqp.BatchWriter;
import dev.podrpc.internal.amqp.SafePublisher;
import dev.podrpc.internal.amqp.WireHeaders;
import java.io.IOException;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends the replies to the requests of one channel. A reply and its request's ack are written to
 * the same channel, in that order. If the ack arrived first, a crash could lose the call.
 */
final class ReplyWriter {
  private static final Logger log = LoggerFactory.getLogger(ReplyWriter.class);

  /** A reply, an ack or both, on the way to the connection's writer thread. */
  @SuppressWarnings("ArrayRecordComponent")
  record Item(
      ReplyWriter writer,
      long tag,
      AMQP.BasicProperties request,
      byte @Nullable [] reply,
      boolean ack) {}

  private final AmqpConnection connection;
  private final Channel channel;
  private final AckBatcher acks;
  private final QueueSpec.Receiver receiver;
  private final Consumer<Item> toWriterThread;

  ReplyWriter(
      AmqpConnection connection,
      Channel channel,
      AckBatcher acks,
      QueueSpec.Receiver receiver,
      Consumer<Item> toWriterThread) {
    this.connection = connection;
    this.channel = channel;
    this.acks = acks;
    this.receiver = receiver;
    this.toWriterThread = toWriterThread;
  }

  void send(DeliveredRequest request, byte @Nullable [] reply, boolean ack) {
    if ((reply != null || ack) && connection.isOpen()) {
      toWriterThread.accept(new Item(this, request.tag(), request.properties(), reply, ack));
    }
  }

  void ackNow(long tag) throws IOException {
    acks.add(tag);
    acks.flush(true);
  }

  private void write(Item item) throws IOException {
    if (item.reply() != null) {
      try {
        publish(item.request(), item.reply());
      } catch (IllegalArgumentException tooLarge) {
        publishRefusal(item.request(), String.valueOf(tooLarge.getMessage()));
      }
    }
    if (item.ack()) {
      acks.add(item.tag());
    }
  }

  private void publishRefusal(AMQP.BasicProperties request, String cause) throws IOException {
    try {
      publish(request, receiver.replyRefused(cause));
    } catch (IllegalArgumentException e) {
      log.warn(
          "A request's reply address or correlation id cannot be sent back: {}", e.getMessage());
    }
  }

  private void publish(AMQP.BasicProperties request, byte[] reply) throws IOException {
    AMQP.BasicProperties properties =
        new AMQP.BasicProperties.Builder()
            .contentType(WireHeaders.JSON)
            .correlationId(request.getCorrelationId())
            .build();
    SafePublisher.Message message =
        on -> on.basicPublish("", request.getReplyTo(), properties, reply);
    try {
      connection.safePublisher().publish(channel, reply.length, message);
    } catch (AlreadyClosedException e) {
      // The broker has closed this one channel. The caller is still waiting.
      connection.safePublisher().publishAlone(reply.length, message);
    }
  }

  /**
   * Writes for all channels of a connection. A channel that has closed does not affect the rest.
   */
  static final class Sink implements BatchWriter.Sink<Item> {
    private final Set<AckBatcher> waitingAcks = new HashSet<>();

    @Override
    public void write(Item item) throws IOException {
      item.writer().write(item);
      if (item.ack()) {
        waitingAcks.add(item.writer().acks);
      }
    }

    @Override
    public long endBatch(boolean last) throws IOException {
      long soonest = Long.MAX_VALUE;
      for (Iterator<AckBatcher> each = waitingAcks.iterator(); each.hasNext(); ) {
        long wait;
        try {
          wait = each.next().flush(last);
        } catch (ShutdownSignalException e) {
          wait = 0; // The broker has taken those requests back.
        }
        if (wait == 0) {
          each.remove();
        } else {
          soonest = Math.min(soonest, wait);
        }
      }
      return soonest;
    }
  }
}
