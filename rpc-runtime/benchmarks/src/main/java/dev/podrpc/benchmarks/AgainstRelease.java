package dev.podrpc.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.HdrHistogram.Histogram;

/** Today's code beside the last release. They use one queue, so each trial starts its own pod. */
final class AgainstRelease {
  static final String RELEASE = "podrpc 0.1.0";

  private AgainstRelease() {}

  static void measure(Plan plan, Results results) throws IOException {
    try (ReleasedJars release = ReleasedJars.open()) {
      List<Map.Entry<String, Supplier<Contender>>> both =
          new ArrayList<>(
              List.of(
                  Map.entry(RoundTrips.PODRPC, () -> new Podrpc(plan.uri())),
                  Map.entry(
                      RELEASE, () -> release.create(Contender.class, Podrpc.class, plan.uri()))));
      for (int run = -1; run < plan.runs(); run++) {
        for (Map.Entry<String, Supplier<Contender>> each : both) {
          try (Contender contender = each.getValue().get()) {
            RoundTrips.warmUp(
                contender::call, run < 0 ? plan.warmUp().multipliedBy(3) : plan.trial());
            if (run >= 0) {
              long before = BrokerProcess.cpuNanos();
              Histogram calls = Load.closed(contender::call, RoundTrips.CALLERS, plan.trial());
              results.add(
                  "The broker's CPU time for a call, µs",
                  each.getKey(),
                  (BrokerProcess.cpuNanos() - before) / 1e3 / calls.getTotalCount());
              results.add(
                  "Calls/s beside the release",
                  each.getKey(),
                  RoundTrips.CALLERS * 1e9 / calls.getMean());
              results.add(
                  "p50 beside the release, µs",
                  each.getKey(),
                  RoundTrips.alone(contender::call, plan));
            }
          }
        }
        Collections.reverse(both);
      }
    }
  }
}
