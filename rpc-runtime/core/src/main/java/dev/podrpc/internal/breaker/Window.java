package dev.podrpc.internal.breaker;

/**
 * Counts calls over a sliding time in ten buckets, so its memory does not grow with traffic. A call
 * leaves it after between nine tenths of the window and all of it.
 */
final class Window {
  private static final int BUCKETS = 10;

  /** {@code failedCalls} is the part of {@code bad} that a ping cannot clear. */
  record Totals(long calls, long bad, long failedCalls) {}

  private final long bucketLength;
  private final int[] calls = new int[BUCKETS];
  private final int[] bad = new int[BUCKETS];
  private final int[] failedCalls = new int[BUCKETS];
  private boolean started;
  private long origin;
  private long newest;

  Window(long length) {
    bucketLength = Math.max(1, length / BUCKETS);
  }

  synchronized Totals add(long now, boolean isBad, boolean isFailedCall) {
    if (!started) {
      started = true;
      origin = now;
    }
    long bucket = Math.max(newest, (now - origin) / bucketLength);
    for (long stale = Math.max(newest, bucket - BUCKETS) + 1; stale <= bucket; stale++) {
      int slot = (int) (stale % BUCKETS);
      calls[slot] = 0;
      bad[slot] = 0;
      failedCalls[slot] = 0;
    }
    newest = bucket;
    int slot = (int) (bucket % BUCKETS);
    calls[slot]++;
    bad[slot] += isBad ? 1 : 0;
    failedCalls[slot] += isFailedCall ? 1 : 0;
    return new Totals(sum(calls), sum(bad), sum(failedCalls));
  }

  private static long sum(int[] buckets) {
    long total = 0;
    for (int count : buckets) {
      total += count;
    }
    return total;
  }
}
