package dev.podrpc.internal.breaker;

import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * A checked policy. Times are nanoseconds.
 *
 * @param slowCall {@code Long.MAX_VALUE} where no reply is too slow
 */
public record Rules(
    int consecutiveFailures,
    @Nullable Share failureRate,
    long slowCall,
    @Nullable Latency latency,
    IntPredicate failOnStatus,
    long cooldown,
    double backoff,
    long maxCooldown,
    int probes,
    long probeInterval) {

  /** A share of the calls in a sliding window, judged once it holds {@code minimumCalls}. */
  public record Share(double share, long window, int minimumCalls) {}

  /** Trips when fewer than {@code percentile}'s share of calls end within {@code limit}. */
  public record Latency(Share percentile, long limit) {}

  boolean needsDurations() {
    return slowCall != Long.MAX_VALUE || latency != null;
  }

  long cooldownAfter(long previous) {
    return Math.min(maxCooldown, (long) (previous * backoff));
  }
}
