package dev.podrpc.internal.transport.amqp.consume;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * Acknowledges the finished requests of one channel. Each waits a moment, so that one ack can cover
 * many requests. The channel's prefetch limit bounds both collections.
 */
final class AckBatcher {
  private static final long MAX_WAIT_NANOS = MILLISECONDS.toNanos(10);

  private final Channel channel;
  private final int batchSize;

  @GuardedBy("this")
  private final NavigableSet<Long> unfinished = new TreeSet<>();

  @GuardedBy("this")
  private final List<Long> finished = new ArrayList<>();

  @GuardedBy("this")
  private long highestFinished;

  @GuardedBy("this")
  private long ackBy;

  @GuardedBy("this")
  private long acked;

  private volatile boolean paused;

  AckBatcher(Channel channel, int batchSize) {
    this.channel = channel;
    this.batchSize = batchSize;
  }

  synchronized void add(long tag) {
    // Delivery tags count up from 1, so any that this one skips belong to unfinished requests.
    for (; highestFinished < tag; highestFinished++) {
      if (highestFinished + 1 != tag) {
        unfinished.add(highestFinished + 1);
      }
    }
    unfinished.remove(tag);
    if (finished.isEmpty()) {
      ackBy = System.nanoTime() + MAX_WAIT_NANOS;
    }
    finished.add(tag);
  }

  /** Has the next {@link #flush} send the acks, although their batch is not full. */
  synchronized void hurry() {
    ackBy = System.nanoTime();
  }

  /** See {@link ReplyWriter#reject}. */
  synchronized void reject(long tag) throws IOException {
    add(tag);
    finished.remove(finished.size() - 1);
    acked++;
    if (channel.isOpen()) {
      channel.basicReject(tag, true);
    }
  }

  /** Sends no acks until {@link #resume}. Returns how many requests have been acknowledged. */
  synchronized long pause() {
    paused = true;
    return acked;
  }

  /** How many requests have been acknowledged. */
  synchronized long count() {
    return acked;
  }

  void resume() {
    paused = false;
  }

  /**
   * Sends the acks if the batch is full or has waited long enough, or if {@code now} is set.
   *
   * @return the nanoseconds after which to call this again, or zero if no ack is waiting
   */
  synchronized long flush(boolean now) throws IOException {
    if (!now && paused) {
      return MAX_WAIT_NANOS;
    }
    long wait = ackBy - System.nanoTime();
    if (!now && wait > 0 && finished.size() < batchSize) {
      return wait;
    }
    // One ack covers every earlier tag too, so it must stop below the oldest unfinished request.
    long oldestUnfinished = unfinished.isEmpty() ? Long.MAX_VALUE : unfinished.first();
    long upTo = 0;
    for (long tag : finished) {
      if (tag < oldestUnfinished) {
        upTo = Math.max(upTo, tag);
      } else {
        channel.basicAck(tag, false);
      }
    }
    if (upTo > 0) {
      channel.basicAck(upTo, true);
    }
    acked += finished.size();
    finished.clear();
    return 0;
  }
}
