package dev.podrpc.internal.amqp.consume;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import dev.podrpc.internal.amqp.BatchWriter;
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

  /** A finished request on its way to the connection's writer thread. */
  @SuppressWarnings("ArrayRecordComponent")
  record Finished(
      ReplyWriter writer, long tag, AMQP.BasicProperties request, byte @Nullable [] reply) {}

  private final Channel channel;
  private final AckBatcher acks;
  private final Consumer<Finished> toWriterThread;

  ReplyWriter(Channel channel, AckBatcher acks, Consumer<Finished> toWriterThread) {
    this.channel = channel;
    this.acks = acks;
    this.toWriterThread = toWriterThread;
  }

  boolean isOpen() {
    return channel.isOpen();
  }

  void finish(long tag, AMQP.BasicProperties request, byte @Nullable [] reply) {
    toWriterThread.accept(new Finished(this, tag, request, reply));
  }

  private void write(Finished finished) throws IOException {
    if (finished.reply() != null) {
      AMQP.BasicProperties properties =
          new AMQP.BasicProperties.Builder()
              .contentType(WireHeaders.JSON)
              .correlationId(finished.request().getCorrelationId())
              .build();
      try {
        channel.basicPublish("", finished.request().getReplyTo(), properties, finished.reply());
      } catch (IllegalArgumentException e) {
        log.warn(
            "A request's reply address or correlation id cannot be sent back: {}", e.getMessage());
      }
    }
    acks.add(finished.tag());
  }

  /**
   * Writes for all channels of a connection. A channel that has closed does not affect the rest.
   */
  static final class Sink implements BatchWriter.Sink<Finished> {
    private final Set<AckBatcher> waitingAcks = new HashSet<>();

    @Override
    public void write(Finished finished) throws IOException {
      try {
        finished.writer().write(finished);
        waitingAcks.add(finished.writer().acks);
      } catch (ShutdownSignalException e) {
        log.debug("A reply was dropped, since its channel has closed");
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
