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
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Sends the replies to the requests of one channel. A reply and its request's ack are written to
 * the same channel, in that order. If the ack arrived first, a crash could lose the call.
 */
final class ReplyWriter {
  private static final Logger log = LoggerFactory.getLogger(ReplyWriter.class);

  /**
   * Replies, an ack or both, on the way to the connection's writer thread. That thread asks for the
   * replies.
   */
  record Item(
      ReplyWriter writer,
      long tag,
      AMQP.BasicProperties request,
      Supplier<List<byte[]>> replies,
      boolean ack) {}

  private final AmqpConnection connection;
  private final Channel channel;
  private final AckBatcher acks;
  private final Function<String, byte[]> errorForRefusal;
  private final Consumer<Item> toWriterThread;

  ReplyWriter(
      AmqpConnection connection,
      Channel channel,
      AckBatcher acks,
      Function<String, byte[]> errorForRefusal,
      Consumer<Item> toWriterThread) {
    this.connection = connection;
    this.channel = channel;
    this.acks = acks;
    this.errorForRefusal = errorForRefusal;
    this.toWriterThread = toWriterThread;
  }

  void send(DeliveredRequest request, byte @Nullable [] reply, boolean ack) {
    if ((reply != null || ack) && connection.isOpen()) {
      toWriterThread.accept(
          new Item(
              this,
              request.tag(),
              request.properties(),
              () -> reply == null ? List.of() : List.of(reply),
              ack));
    }
  }

  void sendWhenWriting(AMQP.BasicProperties request, Supplier<List<byte[]>> replies) {
    if (connection.isOpen()) {
      toWriterThread.accept(new Item(this, 0, request, replies, false));
    }
  }

  void ackNow(long tag) throws IOException {
    acks.add(tag);
    acks.flush(true);
  }

  private void write(Item item) throws IOException {
    for (byte[] reply : item.replies().get()) {
      try {
        publish(item.request(), reply);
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
      publish(request, errorForRefusal.apply(cause));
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
