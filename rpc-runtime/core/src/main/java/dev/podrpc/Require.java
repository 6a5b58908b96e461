package dev.podrpc;

import dev.podrpc.internal.contract.Glob;
import dev.podrpc.internal.wire.Text;
import java.time.Duration;

/** Checks of options, whose errors name the option. */
final class Require {
  /** Long enough for any use, and short enough that sums of nanoseconds cannot overflow. */
  private static final Duration LONGEST = Duration.ofDays(3650);

  private static final Duration LONGEST_TIMEOUT = Duration.ofMillis(Integer.MAX_VALUE);
  private static final Duration LONGEST_DELAY = Duration.ofDays(7);

  private Require() {}

  static int atLeast(int least, String option, int value) {
    that(value >= least, option + " must be at least " + least + ", not " + value);
    return value;
  }

  static Duration positive(String option, Duration value) {
    that(!value.isNegative() && !value.isZero(), option + " must be positive, not " + value);
    return value.compareTo(LONGEST) > 0 ? LONGEST : value;
  }

  /** A timeout is capped at the 24 days that every broker takes as an expiration. */
  static Duration timeout(Duration value) {
    return positive("a timeout", value).compareTo(LONGEST_TIMEOUT) > 0 ? LONGEST_TIMEOUT : value;
  }

  static Duration delay(Duration value) {
    that(
        !value.isNegative() && value.compareTo(LONGEST_DELAY) <= 0,
        "a delay is from zero to 7 days, not " + value);
    return value;
  }

  static Glob methodPattern(String pattern) {
    that(
        pattern.contains("*") || pattern.contains("."),
        "a method's pattern is of the form Contract.method, not " + Text.quote(pattern));
    return new Glob(pattern);
  }

  static void that(boolean holds, String otherwise) {
    if (!holds) {
      throw new IllegalArgumentException(otherwise);
    }
  }
}
