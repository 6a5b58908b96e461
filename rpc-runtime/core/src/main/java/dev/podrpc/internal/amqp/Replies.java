package dev.podrpc.internal.amqp;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Answers the requests of one channel. A reply and its ack take the same channel in that order, so
 * the ack never overtakes it. Acks wait a moment, so that one can stand for many.
 */
final class Replies {
  private static final Logger log = LoggerFactory.getLogger(Replies.class);
  private static final long ACK_WAIT_NANOS = MILLISECONDS.toNanos(10);

  /** A request that is done with, on its way to the writer. */
  @SuppressWarnings("ArrayRecordComponent")
  record Finished(
      Replies replies, long tag, AMQP.BasicProperties request, byte @Nullable [] reply) {}

  private final Channel channel;
  private final int ackBatch;
  private final Consumer<Finished> toWriter;

  // Used by the writer alone. The prefetch bounds both.
  private final TreeSet<Long> unfinished = new TreeSet<>();
  private final List<Long> unacked = new ArrayList<>();
  private long highest;
  private long ackBy;

  private long acked;
  private volatile boolean holdsAcks;

  Replies(Channel channel, int ackBatch, Consumer<Finished> toWriter) {
    this.channel = channel;
    this.ackBatch = ackBatch;
    this.toWriter = toWriter;
  }

  boolean isOpen() {
    return channel.isOpen();
  }

  void finish(Delivered request, byte @Nullable [] reply) {
    toWriter.accept(new Finished(this, request.tag, request.properties, reply));
  }

  void write(Finished finished) throws IOException {
    if (finished.reply() != null) {
      AMQP.BasicProperties properties =
          new AMQP.BasicProperties.Builder()
              .contentType(Headers.JSON)
              .correlationId(finished.request().getCorrelationId())
              .build();
      try {
        channel.basicPublish("", finished.request().getReplyTo(), properties, finished.reply());
      } catch (IllegalArgumentException e) {
        log.warn(
            "A request's reply address or correlation id cannot be sent back: {}", e.getMessage());
      }
    }
    // Tags count up from 1, so those that this one has passed are still at work.
    for (; highest < finished.tag(); highest++) {
      if (highest + 1 != finished.tag()) {
        unfinished.add(highest + 1);
      }
    }
    unfinished.remove(finished.tag());
    if (unacked.isEmpty()) {
      ackBy = System.nanoTime() + ACK_WAIT_NANOS;
    }
    unacked.add(finished.tag());
  }

  /** Keeps acks back, so that the prefetch fills. Returns how many requests have been acked. */
  synchronized long holdAcks() {
    holdsAcks = true;
    return acked;
  }

  void releaseAcks() {
    holdsAcks = false;
  }

  /** Acks if it is time. Returns the nanoseconds until it will be, or zero if none is owed. */
  synchronized long ack(boolean now) throws IOException {
    if (!now && holdsAcks) {
      return ACK_WAIT_NANOS;
    }
    long wait = ackBy - System.nanoTime();
    if (!now && wait > 0 && unacked.size() < ackBatch) {
      return wait;
    }
    long oldestAtWork = unfinished.isEmpty() ? Long.MAX_VALUE : unfinished.first();
    long upTo = 0;
    for (long tag : unacked) {
      if (tag < oldestAtWork) {
        upTo = Math.max(upTo, tag);
      } else {
        channel.basicAck(tag, false);
      }
    }
    if (upTo > 0) {
      channel.basicAck(upTo, true);
    }
    acked += unacked.size();
    unacked.clear();
    return 0;
  }

  /** The writer's side of all the channels of a session. One that has closed harms no other. */
  static final class Sink implements Writer.Sink<Finished> {
    private final Set<Replies> owingAcks = new HashSet<>();

    @Override
    public void write(Finished finished) throws IOException {
      try {
        finished.replies().write(finished);
        owingAcks.add(finished.replies());
      } catch (ShutdownSignalException e) {
        log.debug("A reply was dropped, since its channel has closed");
      }
    }

    @Override
    public long endBatch(boolean last) throws IOException {
      long soonest = Long.MAX_VALUE;
      for (Iterator<Replies> each = owingAcks.iterator(); each.hasNext(); ) {
        long wait;
        try {
          wait = each.next().ack(last);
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
