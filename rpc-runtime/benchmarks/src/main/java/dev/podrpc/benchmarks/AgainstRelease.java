package dev.podrpc.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;

/** Today's code and the last release take turns, and the one that goes first changes each time. */
final class AgainstRelease {
  private static final String VERSION = "0.2.0";

  /** The machine's speed varies from second to second, so many short turns compare best. */
  private static final int SHORT_TRIALS = 2;

  private AgainstRelease() {}

  static void measure(Plan plan, Results results) throws IOException {
    try (ReleasedJars release = ReleasedJars.open(VERSION)) {
      List<Map.Entry<String, Trial>> both =
          new ArrayList<>(
              List.of(
                  Map.entry(RoundTrips.PODRPC, new SpeedTrial(plan.uri())),
                  Map.entry(
                      "podrpc " + VERSION,
                      release.create(Trial.class, SpeedTrial.class, plan.uri()))));
      both.forEach(each -> each.getValue().run(RoundTrips.CALLERS, plan.trial()));
      for (int run = 0; run < plan.runs() * SHORT_TRIALS; run++) {
        Collections.reverse(both);
        for (Map.Entry<String, Trial> each : both) {
          each.getValue()
              .run(RoundTrips.CALLERS, plan.trial().dividedBy(6))
              .forEach((measure, value) -> results.add(measure, each.getKey(), value));
        }
      }
    }
  }
}
