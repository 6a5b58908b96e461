package dev.podrpc.internal.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;

/**
 * Decides which of one queue's waiting requests to refuse, so that an overloaded pod spends its
 * time on requests that will succeed.
 *
 * <p>A request is refused once it has less time left than its method usually takes. If that happens
 * at a busy pod, the pod is overloaded: a queue has built up that is as long as the timeouts. Until
 * a second passes with no refusal, it then also refuses new requests after only a short wait. A
 * burst that can finish in time never starts this, and the requests that were queued before it are
 * not affected.
 */
final class LoadShedder {
  /** How often waiting requests are looked at. */
  static final long CHECK_NANOS = MILLISECONDS.toNanos(25);

  private static final long MEMORY_NANOS = SECONDS.toNanos(1);
  private static final int SHORT_WAITS_PER_TIMEOUT = 20;

  enum Decision {
    RUN,
    REFUSE,
    EXPIRED
  }

  private volatile long lastBusy;

  @GuardedBy("this")
  private long lastRefusal;

  @GuardedBy("this")
  private long overloadedSince;

  @GuardedBy("this")
  private long shortWait;

  private volatile boolean overloaded;

  LoadShedder(long now) {
    lastBusy = now - 2 * MEMORY_NANOS;
  }

  /** Notes that the pod has no free handler. */
  void sawBusy(long now) {
    lastBusy = now;
  }

  /** {@code usual} is how long the request's method usually takes, or zero if that is unknown. */
  Decision decide(long sentAt, long deadline, long usual, long now) {
    long timeout = deadline - sentAt;
    long left = deadline - now;
    boolean hasWaited = now - sentAt > Math.max(CHECK_NANOS, timeout / SHORT_WAITS_PER_TIMEOUT);
    // A request that never had enough time is the caller's mistake, and no sign of overload.
    boolean hadTime = usual + CHECK_NANOS < timeout;
    if (hasWaited && hadTime && (left <= 0 || (usual > 0 && left < usual + CHECK_NANOS))) {
      tooLate(timeout, now);
      return left <= 0 ? Decision.EXPIRED : Decision.REFUSE;
    }
    if (left <= 0) {
      return Decision.EXPIRED;
    }
    return overloaded && waitedTooLong(sentAt, timeout, now) ? Decision.REFUSE : Decision.RUN;
  }

  private synchronized void tooLate(long timeout, long now) {
    if (!isStillOverloaded(now) && now - lastBusy < MEMORY_NANOS) {
      overloaded = true;
      overloadedSince = now;
      shortWait = timeout / SHORT_WAITS_PER_TIMEOUT;
    }
    lastRefusal = now;
  }

  private synchronized boolean waitedTooLong(long sentAt, long timeout, long now) {
    if (!isStillOverloaded(now)) {
      return false;
    }
    // All methods share the queue, so its wait must suit the one with the shortest timeout.
    shortWait = Math.max(CHECK_NANOS, Math.min(shortWait, timeout / SHORT_WAITS_PER_TIMEOUT));
    // If the pod has had room since a request was sent, its delay was not a wait for a handler.
    if (sentAt - overloadedSince < 0 || lastBusy - sentAt < 0 || now - sentAt <= shortWait) {
      return false;
    }
    lastRefusal = now;
    return true;
  }

  @GuardedBy("this")
  private boolean isStillOverloaded(long now) {
    if (now - lastRefusal > MEMORY_NANOS) {
      overloaded = false;
    }
    return overloaded;
  }
}
