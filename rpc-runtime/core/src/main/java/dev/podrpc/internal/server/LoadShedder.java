package dev.podrpc.internal.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

/**
 * Decides when waiting would no longer help the requests of one line. That is when a request has
 * less time left than its method usually takes.
 *
 * <p>While that keeps happening, the line is overloaded. If it then went on in order, every request
 * would wait for nearly its whole timeout, and many would just miss it. So it starts its newest
 * requests first, and the older ones wait for the load to ease. Only a request that runs out of
 * time causes that state, so it cannot keep itself alive.
 */
final class LoadShedder {
  /** How often waiting requests are looked at. */
  static final long CHECK_NANOS = MILLISECONDS.toNanos(25);

  /** A refusal needs this long to be sure of reaching its caller. */
  private static final long NOTICE_NANOS = MILLISECONDS.toNanos(100);

  private static final long MEMORY_NANOS = SECONDS.toNanos(1);

  enum Decision {
    RUN,
    REFUSE,
    EXPIRED
  }

  private volatile long overloadedUntil;

  LoadShedder(long now) {
    overloadedUntil = now;
  }

  boolean isOverloaded(long now) {
    return overloadedUntil - now > 0;
  }

  /**
   * Judges one request.
   *
   * @param usual how long its method usually takes, or zero if that is unknown
   * @param mustWait whether there is no place for it now
   */
  Decision decide(long sentAt, long deadline, long usual, boolean mustWait, long now) {
    long timeout = deadline - sentAt;
    long left = deadline - now;
    long needed = usual > 0 ? usual + CHECK_NANOS : 0;
    long margin =
        Math.max(isOverloaded(now) ? needed + timeout / 20 : 0, mustWait ? NOTICE_NANOS : 0);
    // A request that never had enough time is the caller's mistake, and no sign of overload.
    boolean isLate =
        left < Math.max(needed, Math.min(margin, (timeout + needed) / 2))
            && needed < timeout
            && now - sentAt > Math.max(CHECK_NANOS, timeout / 20);
    if (isLate) {
      overloadedUntil = now + MEMORY_NANOS;
    }
    return left <= 0 ? Decision.EXPIRED : isLate ? Decision.REFUSE : Decision.RUN;
  }
}
