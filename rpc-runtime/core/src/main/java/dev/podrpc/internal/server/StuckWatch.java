package dev.podrpc.internal.server;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides whether every handler of a queue is stuck. */
final class StuckWatch {
  private static final Logger log = LoggerFactory.getLogger(StuckWatch.class);

  /** A handler that is this far past its deadline is not just a little slow. */
  private static final long OVERDUE_NANOS = SECONDS.toNanos(1);

  private final String queue;
  private final int handlers;
  private final Duration giveUpAfter;
  private volatile @Nullable String reason;
  private volatile long lastRefusal;

  StuckWatch(String queue, int handlers, Duration giveUpAfter, long now) {
    lastRefusal = now;
    this.queue = queue;
    this.handlers = handlers;
    this.giveUpAfter = giveUpAfter;
  }

  /** Why no handler is coming free, or null if they are not all stuck. */
  @Nullable String reason() {
    return reason;
  }

  void requestRefused(long now) {
    lastRefusal = now;
  }

  /** Whether a handler whose caller waits for a reply is stuck. */
  boolean isOverdue(long deadline, long now) {
    return now - deadline > OVERDUE_NANOS;
  }

  /** A long job that nobody waits for is normal, unless it makes other requests fail. */
  boolean holdsUpOthers(long startedAt, long now) {
    return now - startedAt > giveUpAfter.toNanos() && lastRefusal - startedAt > 0;
  }

  void update(long stuckHandlers) {
    if (stuckHandlers >= handlers && reason == null) {
      reason = "all " + handlers + " of its handlers are stuck on requests whose time has run out";
      log.warn("The pod stops taking shared work, because of queue \"{}\": {}", queue, reason);
    } else if (stuckHandlers < handlers && reason != null) {
      reason = null;
      log.info("A handler of queue \"{}\" is free again", queue);
    }
  }
}
