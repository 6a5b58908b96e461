package dev.podrpc.benchmarks;

import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** Calls through the broker. The contenders take turns, so that a slow minute harms them alike. */
final class RoundTrips {
  static final String THROUGHPUT = "Calls/s, 64 callers";
  static final String PODRPC = "podrpc";

  private static final String SPRING = "Spring AMQP";
  private static final String HAND = "Hand-written echo";
  private static final String PER_CALL = "Channel per call";
  private static final int CALLERS = 64;

  private final Plan plan;
  private final Results results;

  RoundTrips(Plan plan, Results results) {
    this.plan = plan;
    this.results = results;
  }

  void measure() throws Exception {
    try (Podrpc podrpc = new Podrpc(plan.uri());
        Contender spring = new SpringAmqp(plan.uri(), bestSpringTuning());
        Contender hand = new HandWritten(plan.uri(), false);
        Contender perCall = new HandWritten(plan.uri(), true)) {
      List<Map.Entry<String, Contender>> all =
          List.of(
              Map.entry(PODRPC, podrpc),
              Map.entry(SPRING, spring),
              Map.entry(HAND, hand),
              Map.entry(PER_CALL, perCall));
      all.subList(0, 3).forEach(each -> warmUp(each.getValue(), plan.warmUp().multipliedBy(2)));
      Load.closed(perCall::call, CALLERS, plan.trial());
      alternate(THROUGHPUT, all, each -> throughput(each, plan));
      double rate = results.median(THROUGHPUT, SPRING) / 2;
      alternate(
          "p99 at half of Spring's maximum, µs",
          all.subList(0, 2),
          each -> Load.micros(Load.atRate(each::call, CALLERS, plan.trial(), rate), 99));
      alternate("p50, one caller, µs", all.subList(0, 3), each -> alone(each::call));
    }
    try (Podrpc patient = Podrpc.neverOpening(plan.uri())) {
      alternate(
          "p50 of a per-pod call, µs",
          List.<Map.Entry<String, Load.Action>>of(
              Map.entry("A live pod", () -> patient.client.echoOn("pod", Contender.NOTE)),
              Map.entry("A dead pod", () -> patient.callDeadPod("dead"))),
          this::alone);
    }
  }

  private SpringAmqp.Tuning bestSpringTuning() throws IOException {
    Map<SpringAmqp.Tuning, Double> rates = new LinkedHashMap<>();
    for (SpringAmqp.Tuning tuning :
        plan.isQuick()
            ? SpringAmqp.Tuning.CANDIDATES.subList(1, 3)
            : SpringAmqp.Tuning.CANDIDATES) {
      try (Contender spring = new SpringAmqp(plan.uri(), tuning)) {
        warmUp(
            spring, rates.isEmpty() ? plan.warmUp().multipliedBy(2) : plan.warmUp().dividedBy(2));
        double rate = throughput(spring, plan);
        rates.put(tuning, rate);
        results.add("Spring's settings, calls/s", tuning.toString(), rate);
      }
    }
    return Collections.max(rates.entrySet(), Map.Entry.comparingByValue()).getKey();
  }

  /** Starts gently, since 64 callers on a small machine leave the JIT compiler no core. */
  static void warmUp(Contender contender, Duration time) {
    Load.closed(contender::call, 4, time.dividedBy(2));
    Load.closed(contender::call, CALLERS, time.dividedBy(4));
    Load.closed(contender::call, 1, time.dividedBy(4));
  }

  private <T> void alternate(
      String measure, List<Map.Entry<String, T>> subjects, ToDoubleFunction<T> trial) {
    for (int run = 0; run < plan.runs(); run++) {
      subjects.forEach(
          each -> results.add(measure, each.getKey(), trial.applyAsDouble(each.getValue())));
    }
  }

  static double throughput(Contender contender, Plan plan) {
    Load.closed(contender::call, CALLERS, plan.trial().dividedBy(6));
    // Each caller is always in a call, so this holds even where the last calls run over the end.
    return CALLERS * 1e9 / Load.closed(contender::call, CALLERS, plan.trial()).getMean();
  }

  private double alone(Load.Action call) {
    return Load.micros(Load.closed(call, 1, plan.trial().dividedBy(2)), 50);
  }
}
