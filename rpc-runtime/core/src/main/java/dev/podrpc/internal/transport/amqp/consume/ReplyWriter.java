package dev.podrpc.internal.transport.amqp.consume;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.AlreadyClosedException;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.rules.QueueNameRules;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.BatchWriter;
import dev.podrpc.internal.transport.amqp.SafePublisher;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import dev.podrpc.internal.transport.amqp.pack.Pack;
import dev.podrpc.internal.wire.Framing;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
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

  /** Something on the way to the connection's writer thread. */
  sealed interface Item {}

  /** A small message for the sender of a request. */
  @SuppressWarnings("ArrayRecordComponent")
  record Answer(ReplyWriter writer, ReplyAddress request, byte[] reply, boolean isQuick)
      implements Item {}

  /** Something that may be large, and that the others may pass. */
  record Bulk(Writing writing, Runnable ifLost) implements Item {}

  /** Writes a {@link Bulk}, and returns its size. */
  interface Writing {
    int run(ReplyPacker packer) throws IOException;
  }

  /** Makes the message to send in place of one that the broker has refused. */
  interface Substitute {
    Substitute THE_ERROR = (refused, error) -> error;

    byte[] of(byte[] refused, byte[] error);
  }

  record Ack(AckBatcher acks, long tag, boolean isUrgent) implements Item {}

  private final AmqpConnection connection;
  private final Channel channel;
  private final AckBatcher acks;
  private final BiFunction<Encoding, String, byte[]> errorForRefusal;
  private final ServerLink link;
  private final @Nullable String podName;

  ReplyWriter(
      ServerLink link,
      Channel channel,
      AckBatcher acks,
      BiFunction<Encoding, String, byte[]> errorForRefusal) {
    this.link = link;
    String name = link.connection.podName();
    podName = QueueNameRules.bytes(name) <= QueueNameRules.MAX_BYTES ? name : null;
    this.connection = link.connection;
    this.channel = channel;
    this.acks = acks;
    this.errorForRefusal = errorForRefusal;
  }

  void answer(ReplyAddress request, byte[] reply, boolean isQuick) {
    link.write(new Answer(this, request, reply, isQuick));
  }

  /** As {@link #answer}. {@code done} runs when the reply has been written, or never will be. */
  void answerLarge(ReplyAddress request, byte[] reply, Runnable done) {
    Writing writing =
        packer -> {
          try {
            write(request, reply, null);
            return reply.length;
          } finally {
            done.run();
          }
        };
    link.write(new Bulk(writing, done));
  }

  /** Asks for replies once, when it can write them or knows that it never will. */
  void sendWhenWriting(
      Supplier<ReplyAddress> request, Supplier<List<byte[]>> replies, Substitute substitute) {
    Writing writing =
        packer -> {
          int bytes = 0;
          for (byte[] reply : replies.get()) {
            ReplyAddress to = request.get();
            if (reply.length <= Pack.MAX_MEMBER_BYTES) {
              packer.add(new Answer(this, to, reply, false));
            } else {
              packer.flushFor(this, to);
              keepOrder(reply.length);
              write(to, reply, null, substitute);
            }
            bytes += reply.length;
          }
          return bytes;
        };
    link.write(
        new Bulk(
            writing,
            () -> {
              List<byte[]> unused = replies.get();
            }));
  }

  void ack(long tag, boolean isUrgent) {
    link.write(new Ack(acks, tag, isUrgent));
  }

  /** Returns a message to its queue, where it is marked as redelivered. */
  void reject(long tag) {
    Writing writing =
        packer -> {
          acks.reject(tag);
          return 0;
        };
    link.write(new Bulk(writing, () -> {}));
  }

  void ackNow(long tag) throws IOException {
    acks.add(tag);
    acks.flush(true);
  }

  /**
   * The size of the largest pack that the sender of a request may be sent. It is not positive if
   * that takes none.
   */
  int maxPackBytes(ReplyAddress request) {
    return (int) Math.min(connection.maxPackBytes(), request.packBytes());
  }

  /** Publishes one reply, or an error in its place if the broker refuses it. */
  void write(ReplyAddress request, byte[] reply, @Nullable String type) throws IOException {
    write(request, reply, type, Substitute.THE_ERROR);
  }

  private void write(
      ReplyAddress request, byte[] reply, @Nullable String type, Substitute substitute)
      throws IOException {
    try {
      publish(request, type, reply);
    } catch (IllegalArgumentException tooLarge) {
      try {
        publish(
            request,
            null,
            substitute.of(
                reply,
                errorForRefusal.apply(
                    Framing.encodingOf(reply), String.valueOf(tooLarge.getMessage()))));
      } catch (IllegalArgumentException e) {
        log.warn(
            "A request's reply address or correlation id cannot be sent back: {}", e.getMessage());
      }
    }
  }

  /** See {@link SafePublisher#keepOrder}. */
  void keepOrder(int bytes) throws IOException {
    connection.safePublisher().keepOrder(channel, bytes);
  }

  /** Throws {@link IllegalArgumentException} if the broker refuses the message. */
  void publish(ReplyAddress to, @Nullable String type, byte[] reply) throws IOException {
    Map<String, Object> headers = to.headers();
    AMQP.BasicProperties properties =
        new AMQP.BasicProperties.Builder()
            .contentType(WireHeaders.contentType(reply))
            .correlationId(to.id())
            .appId(podName)
            .headers(headers.isEmpty() ? null : headers)
            .type(type)
            .build();
    SafePublisher.Message message = on -> on.basicPublish("", to.queue(), properties, reply);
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
    private final ReplyPacker packer = new ReplyPacker();
    private final List<Ack> acksOfBatch = new ArrayList<>();
    private final Set<AckBatcher> waitingAcks = new HashSet<>();

    @Override
    public int write(Item item) throws IOException {
      if (item instanceof Bulk bulk) {
        return bulk.writing().run(packer);
      }
      if (item instanceof Answer answer) {
        packer.add(answer);
      } else {
        acksOfBatch.add((Ack) item);
      }
      return 0;
    }

    @Override
    public boolean isBulk(Item item) {
      return item instanceof Bulk;
    }

    @Override
    public void discard(Item item) {
      if (item instanceof Bulk bulk) {
        bulk.ifLost().run();
      }
    }

    @Override
    public long endBatch(boolean last) throws IOException {
      packer.flush();
      for (Ack ack : acksOfBatch) {
        ack.acks().add(ack.tag());
        if (ack.isUrgent()) {
          ack.acks().hurry();
        }
        waitingAcks.add(ack.acks());
      }
      acksOfBatch.clear();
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
