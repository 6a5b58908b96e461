package dev.podrpc.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import org.springframework.amqp.core.AcknowledgeMode;

/** Calls through the broker. The contenders take turns, so that a slow minute harms them alike. */
final class RoundTrips {
  static final String THROUGHPUT = "Calls/s, 64 callers";
  static final String PODRPC = "podrpc";
  static final String HAND = "Hand-written echo";
  static final String GRPC = "gRPC-Java, no broker";

  private static final String SPRING = "Spring AMQP, no acks";

  private static final String PER_CALL = "Channel per call";
  static final int CALLERS = 64;

  private final Plan plan;
  private final Results results;

  RoundTrips(Plan plan, Results results) {
    this.plan = plan;
    this.results = results;
  }

  void measure() throws Exception {
    Map<Boolean, SpringAmqp.Tuning> best = bestSpringTunings();
    try (Podrpc podrpc = new Podrpc(plan.uri());
        Contender spring = new SpringAmqp(plan.uri(), requireNonNull(best.get(false)));
        Contender acking = new SpringAmqp(plan.uri(), requireNonNull(best.get(true)));
        Contender hand = new HandWritten(plan.uri(), false);
        Contender grpc = new Grpc();
        Contender perCall = new HandWritten(plan.uri(), true)) {
      List<Map.Entry<String, Load.Action>> all =
          List.of(
              Map.entry(PODRPC, podrpc::call),
              Map.entry(SPRING, spring::call),
              Map.entry(HAND, hand::call),
              Map.entry(GRPC, grpc::call),
              Map.entry("podrpc, not idempotent", podrpc::callOnce),
              Map.entry("Spring AMQP, acks", acking::call),
              Map.entry(PER_CALL, perCall::call));
      all.subList(0, 4).forEach(each -> warmUp(each.getValue(), plan.warmUp().multipliedBy(2)));
      all.subList(4, 7).forEach(each -> warmUp(each.getValue(), plan.trial()));

      alternate(THROUGHPUT, all, each -> throughput(each, plan));
      double rate = results.median(THROUGHPUT, SPRING) / 2;
      alternate(
          "p99 at half of Spring's maximum, µs",
          all.subList(0, 2),
          each -> Load.micros(Load.atRate(each, CALLERS, plan.trial(), rate), 99));
      alternate("p50, one caller, µs", all.subList(0, 4), each -> alone(each, plan));
    }
    try (Podrpc patient = Podrpc.neverOpening(plan.uri())) {
      alternate(
          "p50 of a per-pod call, µs",
          List.<Map.Entry<String, Load.Action>>of(
              Map.entry("A live pod", () -> patient.client.echoOn("pod", Contender.NOTE)),
              Map.entry("A dead pod", () -> patient.callDeadPod("dead"))),
          each -> alone(each, plan));
    }
  }

  /** The fastest settings, by whether they send acks. */
  private Map<Boolean, SpringAmqp.Tuning> bestSpringTunings() throws IOException {
    Map<SpringAmqp.Tuning, Double> rates = new LinkedHashMap<>();
    for (SpringAmqp.Tuning tuning :
        plan.isQuick()
            ? SpringAmqp.Tuning.CANDIDATES.subList(1, 3)
            : SpringAmqp.Tuning.CANDIDATES) {
      try (Contender spring = new SpringAmqp(plan.uri(), tuning)) {
        warmUp(
            spring::call,
            rates.isEmpty() ? plan.warmUp().multipliedBy(2) : plan.warmUp().dividedBy(2));
        double rate = throughput(spring::call, plan);
        rates.put(tuning, rate);
        results.add("Spring's settings, calls/s", tuning.toString(), rate);
      }
    }
    return rates.keySet().stream()
        .collect(
            Collectors.toMap(
                tuning -> tuning.acks() != AcknowledgeMode.NONE,
                tuning -> tuning,
                BinaryOperator.maxBy(
                    Comparator.comparing(tuning -> rates.getOrDefault(tuning, 0.0)))));
  }

  /** Starts gently, since 64 callers on a small machine leave the JIT compiler no core. */
  static void warmUp(Load.Action call, Duration time) {
    Load.closed(call, 4, time.dividedBy(2));
    Load.closed(call, CALLERS, time.dividedBy(4));
    Load.closed(call, 1, time.dividedBy(4));
  }

  private <T> void alternate(
      String measure, List<Map.Entry<String, T>> subjects, ToDoubleFunction<T> trial) {
    for (int run = 0; run < plan.runs(); run++) {
      subjects.forEach(
          each -> results.add(measure, each.getKey(), trial.applyAsDouble(each.getValue())));
    }
  }

  static double throughput(Load.Action call, Plan plan) {
    Load.closed(call, CALLERS, plan.trial().dividedBy(6));
    // Each caller is always in a call, so this holds even where the last calls run over the end.
    return CALLERS * 1e9 / Load.closed(call, CALLERS, plan.trial()).getMean();
  }

  static double alone(Load.Action call, Plan plan) {
    return Load.micros(Load.closed(call, 1, plan.trial().dividedBy(2)), 50);
  }
}
