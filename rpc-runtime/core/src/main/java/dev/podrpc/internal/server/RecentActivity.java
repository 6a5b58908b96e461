package dev.podrpc.internal.server;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.internal.thread.Scheduler;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLongArray;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** What the calls of one queue have done in the last 10 to 20 seconds. */
final class RecentActivity {
  private static final long PERIOD_NANOS = SECONDS.toNanos(10);

  /** Each doubling of a duration has this many buckets, so a percentile is within a quarter. */
  private static final int STEPS = 4;

  private static final int BUCKETS = STEPS * Long.SIZE;

  private static final class Period {
    final long number;
    final LongAdder started = new LongAdder();
    final LongAdder refused = new LongAdder();
    final AtomicLongArray durations = new AtomicLongArray(BUCKETS);

    Period(long number) {
      this.number = number;
    }
  }

  private final Scheduler scheduler;
  private volatile Period current = new Period(Long.MIN_VALUE);
  private volatile Period previous = current;

  RecentActivity(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /**
   * The time within which a share of the queues' handlers had their results, or zero if none did.
   */
  static long percentile(List<RecentActivity> queues, double share) {
    long[] counts = new long[BUCKETS];
    queues.stream()
        .flatMap(RecentActivity::periods)
        .forEach(period -> Arrays.setAll(counts, i -> counts[i] + period.durations.get(i)));
    long left = (long) Math.ceil(share * Arrays.stream(counts).sum());
    for (int bucket = 0; left > 0; bucket++) {
      left -= counts[bucket];
      if (left <= 0) {
        return (long) Math.scalb(1 + (bucket % STEPS + 1.0) / STEPS, bucket / STEPS);
      }
    }
    return 0;
  }

  void onStarted(long now) {
    at(now).started.increment();
  }

  /** The pod had no room for a request. */
  void onRefused(long now) {
    at(now).refused.increment();
  }

  void onResult(long startedAt, long now) {
    long nanos = Math.max(STEPS, now - startedAt);
    int doublings = Long.SIZE - 1 - Long.numberOfLeadingZeros(nanos);
    at(now)
        .durations
        .incrementAndGet(STEPS * doublings + (int) (nanos >>> (doublings - 2)) % STEPS);
  }

  long started() {
    return periods().mapToLong(period -> period.started.sum()).sum();
  }

  long refused() {
    return periods().mapToLong(period -> period.refused.sum()).sum();
  }

  private Stream<Period> periods() {
    long number = Math.floorDiv(scheduler.now(), PERIOD_NANOS);
    return Stream.of(previous, current).distinct().filter(period -> period.number >= number - 1);
  }

  private Period at(long now) {
    long number = Math.floorDiv(now, PERIOD_NANOS);
    Period latest = current;
    return latest.number >= number ? latest : begin(number);
  }

  private synchronized Period begin(long number) {
    if (current.number < number) {
      previous = current;
      current = new Period(number);
    }
    return current;
  }
}
