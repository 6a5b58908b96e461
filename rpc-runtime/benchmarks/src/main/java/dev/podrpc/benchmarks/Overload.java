package dev.podrpc.benchmarks;

import java.io.IOException;
import java.util.List;

/** Offers a pod more calls than it can answer, for a minute, and measures how many succeed. */
final class Overload {
  static final String GOODPUT = "Successes, % of capacity";
  static final List<Double> LOADS = List.of(0.8, 1.2, 2.0, 5.0);

  private final Plan plan;
  private final Results results;

  Overload(Plan plan, Results results) {
    this.plan = plan;
    this.results = results;
  }

  /** The name under which one trial's figures are kept. */
  static String subject(String setup, double load) {
    return setup + ", " + load + "×";
  }

  void measure() throws IOException {
    for (String queue : List.of("classic", "quorum")) {
      for (String callers : List.of("1", "20")) {
        for (String methods : List.of("slow", "mixed")) {
          boolean charted =
              queue.equals("classic") && callers.equals("1") && methods.equals("slow");
          if (charted || !plan.isQuick()) {
            String setup =
                charted ? RoundTrips.PODRPC : queue + ", " + callers + " calling, " + methods;
            run(
                setup,
                charted ? LOADS : LOADS.subList(1, 4),
                new OverloadTrial(plan.uri(), queue, callers, methods));
          }
        }
      }
    }
    try (ReleasedJars release = ReleasedJars.open()) {
      run(
          AgainstRelease.RELEASE,
          LOADS,
          release.create(Trial.class, OverloadTrial.class, plan.uri(), "classic", "1", "slow"));
    }
  }

  private void run(String setup, List<Double> loads, Trial trial) {
    for (double load : plan.isQuick() ? loads.subList(1, 2) : loads) {
      trial
          .run(load, plan.trial().multipliedBy(20))
          .forEach((measure, value) -> results.add(measure, subject(setup, load), value));
    }
  }
}
