package dev.podrpc.internal.telemetry;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

/**
 * How long a method usually takes: a moving average that one very slow call cannot pull far.
 * Threads update it without a lock, and an update that is lost in a race does no harm.
 */
public final class TypicalDuration {
  private static final long SMALLEST_STEP_NANOS = MILLISECONDS.toNanos(1);

  private volatile long nanos;

  /** Zero until the first call has been recorded. */
  public long nanos() {
    return nanos;
  }

  public void record(long sample) {
    long before = nanos;
    long step = Math.min(sample - before, before + SMALLEST_STEP_NANOS) / 8;
    nanos = Math.max(1, before == 0 ? sample : before + step);
  }
}
