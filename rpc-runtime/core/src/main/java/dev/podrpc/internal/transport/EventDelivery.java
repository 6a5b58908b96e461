package dev.podrpc.internal.transport;

import java.time.Duration;

/**
 * What a request has in addition if it is an event. To retry or keep one, say so before closing its
 * exchange. The event then stays with the broker until its copy is safe.
 */
public interface EventDelivery {
  /** The exchange that it was published to, or empty if it was put straight in the queue. */
  String source();

  /** How many times it has been put off after a failure. */
  int retries();

  /** Has it delivered to this queue again after a delay. */
  void retryAfter(Duration delay);

  /** Puts it among its queue's failed events. */
  void keepAsFailed(String reason);
}
