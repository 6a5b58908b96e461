package dev.podrpc.spring;

import dev.podrpc.BreakerPolicy;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The rules of one {@link BreakerPolicy}.
 *
 * @param consecutiveFailures Failures in a row that open the breaker. Defaults to 5.
 * @param failureRate Opens on the share of failures in a sliding window.
 * @param slowCall Time past which a reply counts as a failure.
 * @param latencyPercentile Opens on a percentile of the latency in a sliding window.
 * @param failOnStatus Status codes that count as failures, such as 429 or 500-599.
 * @param cooldown Time for which the breaker stays open before a probe. Defaults to 30s.
 * @param backoff Lengthens the cooldown after each failed probe.
 * @param probes Probes that must succeed to close the breaker. Defaults to 1.
 * @param probeInterval Least time between the starts of two probes.
 */
record PolicyProperties(
    @Nullable Integer consecutiveFailures,
    @Nullable FailureRate failureRate,
    @Nullable Duration slowCall,
    @Nullable LatencyPercentile latencyPercentile,
    @Nullable List<String> failOnStatus,
    @Nullable Duration cooldown,
    @Nullable Backoff backoff,
    @Nullable Integer probes,
    @Nullable Duration probeInterval) {

  /**
   * The rule of the failure rate.
   *
   * @param rate Share of failed calls that opens the breaker, above 0 and at most 1.
   * @param window Length of the sliding window.
   * @param minimumCalls Calls that the window must hold before the rule applies.
   */
  record FailureRate(
      @Nullable Double rate, @Nullable Duration window, @Nullable Integer minimumCalls) {}

  /**
   * The rule of the latency percentile.
   *
   * @param percentile Percentile that is measured, such as 0.99.
   * @param limit Latency of that percentile past which the breaker opens.
   * @param window Length of the sliding window.
   * @param minimumCalls Calls that the window must hold before the rule applies.
   */
  record LatencyPercentile(
      @Nullable Double percentile,
      @Nullable Duration limit,
      @Nullable Duration window,
      @Nullable Integer minimumCalls) {}

  /**
   * The growth of the cooldown.
   *
   * @param multiplier Factor by which each failed probe lengthens the cooldown.
   * @param max Longest cooldown.
   */
  record Backoff(@Nullable Double multiplier, @Nullable Duration max) {}
}
