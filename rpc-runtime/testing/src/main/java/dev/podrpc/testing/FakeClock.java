package dev.podrpc.testing;

import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** A clock for a runtime's {@code breakerClock}, which moves only when told. It is thread-safe. */
public final class FakeClock implements LongSupplier {
  private final AtomicLong nanos = new AtomicLong();

  /** Makes a clock that stands still. */
  public FakeClock() {}

  /**
   * Moves the clock on.
   *
   * @throws IllegalArgumentException if the time is negative
   */
  public void advance(Duration time) {
    if (time.isNegative()) {
      throw new IllegalArgumentException("a monotonic clock cannot go back by " + time.abs());
    }
    nanos.addAndGet(time.toNanos());
  }

  @Override
  public long getAsLong() {
    return nanos.get();
  }
}
