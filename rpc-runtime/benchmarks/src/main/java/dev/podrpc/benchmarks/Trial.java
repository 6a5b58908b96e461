package dev.podrpc.benchmarks;

import java.time.Duration;
import java.util.Map;

/** One experiment, which can also be loaded on top of a release's jars. */
public interface Trial {
  /** Returns each figure by its name. */
  Map<String, Double> run(double load, Duration time);
}
