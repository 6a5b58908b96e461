package dev.podrpc.benchmarks;

import java.time.Duration;
import java.util.Map;

/** Finds how many live calls each program can carry, by bisection. */
final class LiveCalls {
  private static final int FEWEST = 100;
  private static final int MOST = 3200;

  /** Five steps narrow that range to 11%. */
  private static final int STEPS = 5;

  private static final int SEARCHES = 3;

  private LiveCalls() {}

  static void measure(Plan plan, Results results) throws Exception {
    try (MediaPairs pairs = new MediaPairs(plan.uri())) {
      for (MediaCaller caller : pairs.callers.values()) {
        new LiveTrial(FEWEST, trialTime(plan)).run(caller);
        new LiveTrial(plan.isQuick() ? 1 : 3 * FEWEST, trialTime(plan)).run(caller);
      }
      for (int run = 0; run < Math.min(SEARCHES, plan.runs()); run++) {
        for (Map.Entry<MediaProgram, MediaCaller> each : pairs.callers.entrySet()) {
          results.add(
              "Live calls with a p99 under 50 ms",
              each.getKey().label,
              mostCarried(each.getValue(), plan));
        }
      }
    }
  }

  /** The largest count that passed a trial, or zero if none did. */
  private static int mostCarried(MediaCaller caller, Plan plan) throws Exception {
    int carried = 0;
    int tooMany = plan.isQuick() ? FEWEST : MOST;
    for (int step = 0; step < (plan.isQuick() ? 1 : STEPS); step++) {
      int count = (int) Math.sqrt((double) Math.max(FEWEST, carried) * tooMany);
      if (new LiveTrial(count, trialTime(plan)).run(caller)) {
        carried = count;
      } else {
        tooMany = count;
      }
    }
    return carried;
  }

  private static Duration trialTime(Plan plan) {
    return plan.trial().multipliedBy(2).dividedBy(3);
  }
}
