package dev.podrpc.internal.transport.amqp.consume;

import java.util.LinkedHashMap;
import java.util.Map;

/**
 * Works out how long each request waited in one queue, although its sender's clock may be wrong.
 * All times are in milliseconds.
 *
 * <p>A request's <i>lag</i> is the pod's time minus the sender's time in the request. That is the
 * wait plus the skew between the two clocks. A request that reaches an idle consumer has not
 * waited, so its lag is the skew, which is remembered for that sender. For a sender whose skew is
 * not known yet, the clocks are assumed to agree, but a request cannot have been queued before the
 * one ahead of it.
 */
final class QueueWait {
  private static final int MAX_SENDERS = 4096;
  private static final long SKEW_WINDOW = 1000;

  /** The broker drops a request at its timeout. It then has this long to reach the pod. */
  private static final long MAX_TRANSIT = 1000;

  /** The circumstances in which a request arrives. */
  enum Arrival {
    /** The consumer had room all along, so the queue was empty. */
    IDLE,
    /** The consumer was full a moment ago, so requests may have been waiting. */
    BUSY,
    /** The process has just been paused, so the request may have waited any time in the socket. */
    AFTER_PAUSE,
    /** The request was delivered before, so it is older than its place in the queue suggests. */
    AGAIN
  }

  /** The lowest lag in this window and the last. One request that was held up cannot raise it. */
  private static final class Skew {
    long windowStart;
    long current;
    long previous;

    Skew(long lag, long now) {
      windowStart = now;
      current = lag;
      previous = lag;
    }

    void measured(long lag, long now) {
      if (Math.abs(now - windowStart) > SKEW_WINDOW) {
        windowStart = now;
        previous = current;
        current = lag;
      }
    }

    long subtractFrom(long lag) {
      current = Math.min(current, lag);
      return lag - Math.min(current, previous);
    }
  }

  private final Map<String, Skew> bySender = new LinkedHashMap<>(16, 0.75f, true);
  private long lastQueuedAt;

  synchronized long estimate(String sender, long sentAt, long now, long timeout, Arrival arrival) {
    long lag = now - sentAt;
    Skew skew = bySender.get(sender);
    if (skew == null && (arrival == Arrival.IDLE || lag < 0)) {
      skew = remember(sender, new Skew(lag, now));
    } else if (skew != null && arrival == Arrival.IDLE) {
      skew.measured(lag, now);
    }
    long wait = skew == null ? lag : skew.subtractFrom(lag);
    long longestPossible = arrival == Arrival.AFTER_PAUSE ? Long.MAX_VALUE : timeout + MAX_TRANSIT;
    if (arrival != Arrival.AGAIN && (skew == null || wait > longestPossible)) {
      wait = Math.min(wait, Math.max(0, now - lastQueuedAt));
    }
    if (arrival == Arrival.IDLE || wait > longestPossible) {
      wait = 0;
    }
    if (arrival != Arrival.AGAIN) {
      lastQueuedAt = Math.max(Math.min(lastQueuedAt, now), now - wait);
    }
    // Both clocks round down, so the real wait may be up to a millisecond shorter.
    return Math.max(0, Math.min(wait, Integer.MAX_VALUE) - 1);
  }

  private Skew remember(String sender, Skew skew) {
    if (bySender.size() == MAX_SENDERS) {
      bySender.remove(bySender.keySet().iterator().next());
    }
    bySender.put(sender, skew);
    return skew;
  }
}
