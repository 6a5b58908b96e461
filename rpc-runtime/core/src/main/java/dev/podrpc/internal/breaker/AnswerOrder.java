package dev.podrpc.internal.breaker;

import java.util.concurrent.atomic.AtomicLong;

/**
 * The latest request that a target has answered, by the order in which requests were sent. A ping's
 * answer does not show that the target can do work, so pings are kept apart.
 */
final class AnswerOrder {
  private final AtomicLong latestCall = new AtomicLong(Long.MIN_VALUE);
  private final AtomicLong latestPing = new AtomicLong(Long.MIN_VALUE);

  void answered(Purpose purpose, long order) {
    if (purpose == Purpose.CALL) {
      latestCall.accumulateAndGet(order, Math::max);
    } else if (purpose == Purpose.PING) {
      latestPing.accumulateAndGet(order, Math::max);
    }
  }

  boolean hasAnsweredACall() {
    return latestCall.get() != Long.MIN_VALUE;
  }

  /** Whether the target has answered something that was sent after this request. */
  boolean isOvertaken(Purpose purpose, long order) {
    return latestCall.get() > order || (purpose == Purpose.PING && latestPing.get() > order);
  }
}
