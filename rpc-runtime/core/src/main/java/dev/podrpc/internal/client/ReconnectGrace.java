package dev.podrpc.internal.client;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.function.LongSupplier;

/**
 * The first seconds after this runtime has reconnected. If the broker has restarted, live pods are
 * still reconnecting too, so a missing queue is not held against its pod during that time.
 */
final class ReconnectGrace {
  private static final long NANOS = SECONDS.toNanos(10);

  private final LongSupplier clock;
  private volatile long endsAt;

  ReconnectGrace(LongSupplier clock) {
    this.clock = clock;
    endsAt = clock.getAsLong();
  }

  void start() {
    endsAt = clock.getAsLong() + NANOS;
  }

  boolean isRunning() {
    return endsAt - clock.getAsLong() > 0;
  }
}
