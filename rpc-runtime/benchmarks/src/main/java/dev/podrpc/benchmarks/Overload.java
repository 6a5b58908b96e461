package dev.podrpc.benchmarks;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.IntStream;

/** Offers a pod more calls than it can answer, for 21 seconds, and measures how many succeed. */
final class Overload {
  /** The last release that did not shed load. */
  private static final String BASELINE_VERSION = "0.1.0";

  static final String BASELINE = "podrpc " + BASELINE_VERSION;

  static final String GOODPUT = "Successes, % of capacity";
  static final List<Double> LOADS = List.of(0.8, 1.2, 2.0, 5.0);

  private static final int AT_ONCE = 3;
  private static final List<String> OTHER_SETUPS =
      List.of(
          "quorum, 20 calling, mixed",
          "classic, 1 calling, mixed",
          "classic, 20 calling, slow",
          "quorum, 1 calling, mixed",
          "quorum, 1 calling, slow",
          "quorum, 20 calling, slow",
          "classic, 20 calling, mixed");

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

  /** A trial needs little CPU, so a few run at once, each on a virtual host of its own. */
  void measure() throws IOException {
    try (ReleasedJars release = ReleasedJars.open(BASELINE_VERSION)) {
      List<Consumer<String>> setups = new ArrayList<>();
      setups.add(
          uri -> run(RoundTrips.PODRPC, LOADS, new OverloadTrial(uri, "classic", "1", "slow")));
      setups.add(
          uri ->
              run(
                  BASELINE,
                  LOADS,
                  release.create(Trial.class, OverloadTrial.class, uri, "classic", "1", "slow")));
      for (String setup : plan.isQuick() ? List.<String>of() : OTHER_SETUPS) {
        String[] words = setup.split(",? ", -1);
        setups.add(
            uri ->
                run(
                    setup,
                    LOADS.subList(1, 4),
                    new OverloadTrial(uri, words[0], words[1], words[3])));
      }
      Queue<Consumer<String>> waiting = new ConcurrentLinkedQueue<>(setups);
      IntStream.rangeClosed(1, AT_ONCE)
          .mapToObj(
              host ->
                  CompletableFuture.runAsync(
                      () -> runAll(waiting, plan.uri() + "/overload" + host),
                      task -> new Thread(task).start()))
          .toList()
          .forEach(CompletableFuture::join);
    }
  }

  private static void runAll(Queue<Consumer<String>> setups, String uri) {
    for (Consumer<String> setup = setups.poll(); setup != null; setup = setups.poll()) {
      setup.accept(uri);
    }
  }

  private void run(String setup, List<Double> loads, Trial trial) {
    for (double load : plan.isQuick() ? loads.subList(1, 2) : loads) {
      Map<String, Double> figures = trial.run(load, plan.trial().multipliedBy(7));
      synchronized (results) {
        figures.forEach((measure, value) -> results.add(measure, subject(setup, load), value));
      }
    }
  }
}
