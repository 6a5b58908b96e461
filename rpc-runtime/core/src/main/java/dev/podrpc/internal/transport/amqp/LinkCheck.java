package dev.podrpc.internal.transport.amqp;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import dev.podrpc.internal.thread.StallLog;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;

/**
 * Measures whether one connection is moving, by timing a harmless command. The command and its
 * answer wait behind everything else on the connection, as requests and replies do. Heartbeats
 * cannot show this: a broker that is stuck on one queue stops reading, but goes on sending them.
 */
public final class LinkCheck {
  private static final long GIVE_UP_NANOS = SECONDS.toNanos(10);
  private static final long PROMPT_NANOS = MILLISECONDS.toNanos(300);

  private final StallLog stalls = new StallLog();
  private volatile long roundTrip = Long.MAX_VALUE;
  private volatile boolean waiting;
  private volatile boolean afterTimeout;
  private volatile long startedAt = System.nanoTime() - PROMPT_NANOS;
  private volatile long lastProgress;

  /**
   * Starts a check, unless one is under way. It may wait for the writer, but not for the broker.
   */
  public void start(Channel channel) throws IOException {
    if (!waiting) {
      startedAt = System.nanoTime();
      lastProgress = startedAt;
      waiting = true;
      Future<?> unused = roundTrip(channel).thenRun(this::answered);
    }
  }

  /**
   * Notes that a call has timed out. If the check then gets no answer, the connection is given up.
   */
  public void callTimedOut() {
    afterTimeout = true;
  }

  /** Gives the check more time, since the connection is slow and not stuck. */
  public void sawProgress() {
    if (waiting) {
      lastProgress = System.nanoTime();
    }
  }

  /** Whether the last check was both started and answered within the last moment. */
  public boolean wasPromptJustNow() {
    return !waiting && System.nanoTime() - startedAt < PROMPT_NANOS;
  }

  /** The nanoseconds since an instant during which answers took much longer than they can. */
  public long stalledNanosSince(long instant) {
    long current = waiting ? StallLog.overlap(dueAt(), System.nanoTime(), instant) : 0;
    return current + stalls.nanosSince(instant);
  }

  /** Completes once the broker has handled everything that was written to the channel before. */
  static CompletableFuture<?> roundTrip(Channel channel) throws IOException {
    return channel.asyncCompletableRpc(new AMQP.Basic.Qos.Builder().build());
  }

  /** Records how long some command took. The quickest is the distance to the broker. */
  void sawRoundTrip(long nanos) {
    roundTrip = Math.min(roundTrip, nanos);
  }

  boolean hasFailed() {
    return waiting && afterTimeout && System.nanoTime() - lastProgress > GIVE_UP_NANOS;
  }

  private void answered() {
    long now = System.nanoTime();
    sawRoundTrip(now - startedAt);
    stalls.add(dueAt(), now);
    afterTimeout = false;
    waiting = false;
  }

  private long dueAt() {
    return startedAt + roundTrip;
  }
}
