package dev.podrpc.internal.hosting;

import dev.podrpc.BreakerPolicy;
import java.time.Duration;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the rules of one {@link BreakerPolicy}. */
final class BreakerSettings {
  private static final Pattern STATUSES = Pattern.compile("([3-5]\\d\\d)(?:-([3-5]\\d\\d))?");

  private BreakerSettings() {}

  static BreakerPolicy policy(Settings given) {
    try {
      return rules(given).build();
    } catch (IllegalArgumentException e) {
      String problem = String.valueOf(e.getMessage()).replace(given.path() + ".", "");
      throw new IllegalArgumentException(given.path() + ": " + problem);
    }
  }

  private static BreakerPolicy.Builder rules(Settings given) {
    BreakerPolicy.Builder policy = BreakerPolicy.builder();
    given.ifSet("consecutive-failures", Integer.class, policy::consecutiveFailures);
    given.ifSet("slow-call", Duration.class, policy::slowCall);
    given.ifSet("cooldown", Duration.class, policy::cooldown);
    given.ifSet("probes", Integer.class, policy::probes);
    given.ifSet("probe-interval", Duration.class, policy::probeInterval);
    given
        .list("fail-on-status", String.class)
        .map(
            all ->
                all.stream().map(BreakerSettings::statuses).reduce(any -> false, IntPredicate::or))
        .ifPresent(policy::failOnStatus);
    given
        .group("failure-rate")
        .ifPresent(
            rule ->
                policy.failureRate(
                    rule.required("rate", Double.class),
                    rule.required("window", Duration.class),
                    rule.required("minimum-calls", Integer.class)));
    given
        .group("latency-percentile")
        .ifPresent(
            rule ->
                policy.latencyPercentile(
                    rule.required("percentile", Double.class),
                    rule.required("limit", Duration.class),
                    rule.required("window", Duration.class),
                    rule.required("minimum-calls", Integer.class)));
    given
        .group("backoff")
        .ifPresent(
            rule ->
                policy.backoff(
                    rule.required("multiplier", Double.class),
                    rule.required("max", Duration.class)));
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
