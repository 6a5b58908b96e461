package dev.podrpc.internal.thread;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.ArrayDeque;
import java.util.Deque;

/** The latest periods in which something that should have been quick was not. */
public final class StallLog {
  /** Anything shorter is the ordinary jitter of a busy machine. */
  public static final long MIN_STALL_NANOS = MILLISECONDS.toNanos(200);

  private static final int KEPT = 64;

  private record Stall(long start, long end) {}

  private final Deque<Stall> stalls = new ArrayDeque<>();

  /** Records a period between two {@link System#nanoTime} instants, if it is long enough. */
  public void add(long start, long end) {
    if (end - start > MIN_STALL_NANOS) {
      synchronized (this) {
        if (stalls.size() == KEPT) {
          stalls.removeFirst();
        }
        stalls.add(new Stall(start, end));
      }
    }
  }

  /** The nanoseconds of recorded stalls that lie after an instant. */
  public synchronized long nanosSince(long instant) {
    long total = 0;
    for (Stall stall : stalls) {
      total += overlap(stall.start(), stall.end(), instant);
    }
    return total;
  }

  /** The part of a period that lies after an instant, or zero if the period is no stall. */
  public static long overlap(long start, long end, long instant) {
    return end - start > MIN_STALL_NANOS ? Math.max(0, Math.min(end - start, end - instant)) : 0;
  }
}
