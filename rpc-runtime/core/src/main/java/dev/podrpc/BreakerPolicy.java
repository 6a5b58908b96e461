package dev.podrpc;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.breaker.Rules;
import java.time.Duration;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * When a breaker opens, and how it closes again. It is immutable.
 *
 * <p>By default 5 consecutive failures open it; after 30 seconds it lets one probe through; success
 * closes it, and failure opens it for another 30 seconds.
 */
public final class BreakerPolicy {
  private final Rules rules;

  private BreakerPolicy(Rules rules) {
    this.rules = rules;
  }

  /** Starts from the defaults. Any rule may open the breaker. */
  public static Builder builder() {
    return new Builder();
  }

  Rules rules() {
    return rules;
  }

  /** Collects rules. {@link #build} checks them. */
  public static final class Builder {
    private record Windowed(double share, Duration window, int minimumCalls) {}

    private int consecutiveFailures = 5;
    private @Nullable Windowed failureRate;
    private @Nullable Duration slowCall;
    private @Nullable Windowed percentile;
    private Duration latencyLimit = Duration.ZERO;
    private IntPredicate failOnStatus = status -> false;
    private Duration cooldown = Duration.ofSeconds(30);
    private double backoff = 1;
    private @Nullable Duration maxCooldown;
    private int probes = 1;
    private Duration probeInterval = Duration.ZERO;

    private Builder() {}

    /** Opens after this many failures in a row; 5 by default. */
    public Builder consecutiveFailures(int failures) {
      consecutiveFailures = failures;
      return this;
    }

    /**
     * Opens when at least {@code rate} of the calls in the sliding window failed, once it holds
     * {@code minimumCalls}. The rate is above 0 and at most 1.
     */
    public Builder failureRate(double rate, Duration window, int minimumCalls) {
      failureRate = new Windowed(rate, requireNonNull(window), minimumCalls);
      return this;
    }

    /** Counts a reply that took longer than this as a failure. The caller still gets it. */
    public Builder slowCall(Duration limit) {
      slowCall = requireNonNull(limit);
      return this;
    }

    /**
     * Opens when that percentile, such as 0.99, of the calls in the sliding window is over {@code
     * limit}, once it holds {@code minimumCalls}. A probe that is over the limit fails.
     */
    public Builder latencyPercentile(
        double percentile, Duration limit, Duration window, int minimumCalls) {
      this.percentile = new Windowed(percentile, requireNonNull(window), minimumCalls);
      latencyLimit = requireNonNull(limit);
      return this;
    }

    /** Counts the error replies whose status code passes the test; none by default. */
    public Builder failOnStatus(IntPredicate counted) {
      failOnStatus = requireNonNull(counted);
      return this;
    }

    /** How long the breaker stays open before its first probe; 30 seconds by default. */
    public Builder cooldown(Duration cooldown) {
      this.cooldown = requireNonNull(cooldown);
      return this;
    }

    /** Multiplies the cooldown after each failed probe, up to {@code max}. Closing resets it. */
    public Builder backoff(double multiplier, Duration max) {
      backoff = multiplier;
      maxCooldown = requireNonNull(max);
      return this;
    }

    /** How many probes must succeed to close the breaker; 1 by default. */
    public Builder probes(int probes) {
      this.probes = probes;
      return this;
    }

    /** The least time between the starts of two probes; none by default. */
    public Builder probeInterval(Duration interval) {
      probeInterval = requireNonNull(interval);
      return this;
    }

    /**
     * Makes the policy.
     *
     * @throws IllegalArgumentException naming a rule that makes no sense
     */
    public BreakerPolicy build() {
      long first = nanos("cooldown", cooldown);
      long longest = maxCooldown == null ? first : nanos("backoff's maximum", maxCooldown);
      Require.that(
          backoff >= 1 && Double.isFinite(backoff),
          "backoff's multiplier must be at least 1, not " + backoff);
      Require.that(
          longest >= first,
          "backoff's maximum, " + maxCooldown + ", is below the cooldown, " + cooldown);
      return new BreakerPolicy(
          new Rules(
              Require.atLeast(1, "consecutiveFailures", consecutiveFailures),
              failureRate == null ? null : share("failureRate", failureRate),
              slowCall == null ? Long.MAX_VALUE : nanos("slowCall", slowCall),
              percentile == null
                  ? null
                  : new Rules.Latency(
                      share("latencyPercentile", percentile),
                      nanos("latencyPercentile's limit", latencyLimit)),
              failOnStatus,
              first,
              backoff,
              longest,
              Require.atLeast(1, "probes", probes),
              probeInterval.isZero() ? 0 : nanos("probeInterval", probeInterval)));
    }

    private static Rules.Share share(String rule, Windowed given) {
      Require.that(
          given.share() > 0 && given.share() <= 1,
          rule + " takes a share above 0 and at most 1, not " + given.share());
      return new Rules.Share(
          given.share(),
          nanos(rule + "'s window", given.window()),
          Require.atLeast(1, rule + "'s minimum of calls", given.minimumCalls()));
    }

    private static long nanos(String rule, Duration time) {
      return Require.positive(rule, time).toNanos();
    }
  }
}
