package dev.podrpc.benchmarks;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;

/** Small idempotent calls, from blocking callers and as asynchronous calls. */
final class SmallCalls {
  private static final int IN_FLIGHT = 1000;
  private static final String ASYNCHRONOUS = "Small calls/s, 1,000 in flight";
  private static final String BLOCKING = "Small calls/s, 64 callers";

  private record Subject(String measure, String name, ToDoubleFunction<Duration> rate) {}

  private SmallCalls() {}

  static void measure(Plan plan, Results results) throws Exception {
    MediaProgram.Served cborPod = PodrpcMedia.serve(plan.uri(), () -> {});
    try (Podrpc json = new Podrpc(plan.uri());
        PodrpcMedia cbor = new PodrpcMedia(plan.uri());
        HandWritten hand = new HandWritten(plan.uri(), false);
        Grpc grpc = new Grpc()) {
      for (Load.Action call :
          List.<Load.Action>of(json::call, cbor::echoNote, hand::call, grpc::call)) {
        RoundTrips.warmUp(call, plan.warmUp().dividedBy(2));
      }
      List<Subject> all =
          List.of(
              blocking("podrpc, CBOR", cbor::echoNote),
              blocking(RoundTrips.HAND, hand::call),
              blocking("podrpc, JSON", json::call),
              asynchronous("podrpc, JSON", json::callLater),
              asynchronous(RoundTrips.HAND, hand::callLater),
              asynchronous(RoundTrips.GRPC, grpc::callLater),
              blocking(RoundTrips.GRPC, grpc::call));
      // The runs below zero warm up the asynchronous calls too.
      for (int run = -plan.runs() / 2; run < plan.runs(); run++) {
        for (Subject subject : all) {
          double rate = subject.rate().applyAsDouble(plan.trial().dividedBy(2));
          if (run >= 0) {
            results.add(subject.measure(), subject.name(), rate);
          }
        }
      }
    } finally {
      cborPod.server().close();
    }
  }

  private static Subject blocking(String name, Load.Action call) {
    return new Subject(
        BLOCKING,
        name,
        time -> RoundTrips.CALLERS * 1e9 / Load.closed(call, RoundTrips.CALLERS, time).getMean());
  }

  private static Subject asynchronous(String name, Supplier<CompletableFuture<?>> call) {
    return new Subject(ASYNCHRONOUS, name, time -> Load.rateInFlight(call, IN_FLIGHT, time));
  }
}
