package dev.podrpc.benchmarks;

import java.time.Duration;

/** How long and how often things are measured. */
record Plan(String uri, int runs, Duration trial, Duration warmUp) {
  /** {@code quick} only shows that everything runs. */
  static Plan of(String uri, boolean quick) {
    return quick
        ? new Plan(uri, 1, Duration.ofMillis(100), Duration.ofMillis(50))
        : new Plan(uri, 5, Duration.ofSeconds(3), Duration.ofSeconds(10));
  }

  boolean isQuick() {
    return runs == 1;
  }
}
