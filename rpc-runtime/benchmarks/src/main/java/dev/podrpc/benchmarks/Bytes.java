package dev.podrpc.benchmarks;

import java.util.Arrays;
import java.util.Map;
import java.util.Random;

/** One caller's echoes of bytes and of floats. */
final class Bytes {
  private static final int MEBIBYTE = 1 << 20;
  private static final int FLOATS = 1536;

  private Bytes() {}

  static void measure(Plan plan, Results results) throws Exception {
    Random random = new Random(1);
    byte[] bytes = new byte[MEBIBYTE];
    random.nextBytes(bytes);
    float[] floats = new float[FLOATS];
    for (int i = 0; i < FLOATS; i++) {
      floats[i] = random.nextFloat();
    }
    try (MediaPairs pairs = new MediaPairs(plan.uri())) {
      // One caller alone makes too few calls for the JIT compiler to finish its work.
      for (MediaCaller caller : pairs.callers.values()) {
        RoundTrips.warmUp(() -> caller.echo(floats), plan.warmUp());
      }
      // The run below zero warms up the bytes too.
      for (int run = plan.isQuick() ? 0 : -1; run < plan.runs(); run++) {
        for (Map.Entry<MediaProgram, MediaCaller> each : pairs.callers.entrySet()) {
          MediaCaller caller = each.getValue();
          double ofBytes =
              p50(() -> Contender.check(Arrays.equals(caller.echo(bytes), bytes)), plan);
          double ofFloats =
              p50(() -> Contender.check(Arrays.equals(caller.echo(floats), floats)), plan);
          if (run >= 0) {
            results.add("p50 of an echo of 1 MiB, µs", each.getKey().label, ofBytes);
            results.add("p50 of an echo of 1,536 floats, µs", each.getKey().label, ofFloats);
          }
        }
      }
    }
  }

  private static double p50(Load.Action echo, Plan plan) {
    return Load.micros(Load.closed(echo, 1, plan.trial().dividedBy(4)), 50);
  }
}
