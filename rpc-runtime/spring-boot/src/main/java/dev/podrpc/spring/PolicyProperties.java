package dev.podrpc.spring;

import static dev.podrpc.spring.Options.ifSet;
import static dev.podrpc.spring.Options.required;

import dev.podrpc.BreakerPolicy;
import java.time.Duration;
import java.util.List;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
  private static final Pattern STATUSES = Pattern.compile("([3-5]\\d\\d)(?:-([3-5]\\d\\d))?");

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

  /** {@code path} is where these properties stand, for errors. */
  BreakerPolicy toPolicy(String path) {
    try {
      return rules().build();
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(path + ": " + e.getMessage());
    }
  }

  private BreakerPolicy.Builder rules() {
    BreakerPolicy.Builder policy = BreakerPolicy.builder();
    ifSet(consecutiveFailures, policy::consecutiveFailures);
    ifSet(slowCall, policy::slowCall);
    ifSet(cooldown, policy::cooldown);
    ifSet(probes, policy::probes);
    ifSet(probeInterval, policy::probeInterval);
    if (failOnStatus != null) {
      policy.failOnStatus(
          failOnStatus.stream()
              .map(PolicyProperties::statuses)
              .reduce(any -> false, IntPredicate::or));
    }
    if (failureRate != null) {
      policy.failureRate(
          required(failureRate.rate(), "failure-rate.rate"),
          required(failureRate.window(), "failure-rate.window"),
          required(failureRate.minimumCalls(), "failure-rate.minimum-calls"));
    }
    if (latencyPercentile != null) {
      policy.latencyPercentile(
          required(latencyPercentile.percentile(), "latency-percentile.percentile"),
          required(latencyPercentile.limit(), "latency-percentile.limit"),
          required(latencyPercentile.window(), "latency-percentile.window"),
          required(latencyPercentile.minimumCalls(), "latency-percentile.minimum-calls"));
    }
    if (backoff != null) {
      policy.backoff(
          required(backoff.multiplier(), "backoff.multiplier"),
          required(backoff.max(), "backoff.max"));
    }
    return policy;
  }

  private static IntPredicate statuses(String text) {
    Matcher range = STATUSES.matcher(text.strip());
    if (range.matches()) {
      int low = Integer.parseInt(range.group(1));
      int high = range.group(2) == null ? low : Integer.parseInt(range.group(2));
      if (low <= high) {
        return status -> status >= low && status <= high;
      }
    }
    throw new IllegalArgumentException(
        "fail-on-status takes codes from 300 to 599, as 429 or 500-599, not \"" + text + "\"");
  }
}
