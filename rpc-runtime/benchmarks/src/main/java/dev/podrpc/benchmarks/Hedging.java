package dev.podrpc.benchmarks;

import dev.podrpc.MethodPolicy;
import dev.podrpc.RpcRuntime;
import dev.podrpc.testing.BrokerLink;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/** What hedging does for a service with a frozen pod, and for one with a few slow calls. */
final class Hedging {
  private static final int CALLERS = 16;
  private static final int USUAL_MILLIS = 10;

  private final Plan plan;
  private final Results results;

  Hedging(Plan plan, Results results) {
    this.plan = plan;
    this.results = results;
  }

  void measure() {
    for (boolean hedged : List.of(false, true)) {
      trial(hedged, true);
      trial(hedged, false);
    }
  }

  private void trial(boolean hedged, boolean onePodIsFrozen) {
    List<RpcRuntime> pods =
        Stream.generate(
                () -> Podrpc.builder(plan.uri()).closeTimeout(Duration.ofMillis(100)).build())
            .limit(2)
            .toList();
    MethodPolicy.Builder policy =
        hedged
            ? MethodPolicy.builder().attempts(3).hedgeAfter(Duration.ofMillis(2L * USUAL_MILLIS))
            : MethodPolicy.builder();
    try (BrokerLink link = BrokerLink.to(plan.uri());
        RpcRuntime third = Podrpc.builder(link.uri()).closeTimeout(Duration.ofMillis(100)).build();
        RpcRuntime caller = Podrpc.builder(plan.uri()).method("Jobs.*", policy.build()).build()) {
      Stream.concat(pods.stream(), Stream.of(third))
          .forEach(pod -> pod.serve(JobsServer.bind(new Uneven(onePodIsFrozen ? 0 : 0.02))));
      JobsClient client = new JobsClient(caller);
      LongAdder failed = new LongAdder();
      Load.Action call =
          () ->
              client
                  .quick(USUAL_MILLIS)
                  .whenComplete((startedAt, failure) -> failed.add(failure == null ? 0 : 1))
                  .exceptionally(failure -> 0L)
                  .get();
      Load.closed(call, CALLERS, plan.trial());
      if (onePodIsFrozen) {
        link.stall(); // To the broker, this is a pod that has been stopped.
      }
      Histogram times = Load.closed(call, CALLERS, plan.trial().multipliedBy(3));
      link.restore();
      String subject = hedged ? "Hedged" : "Not hedged";
      if (onePodIsFrozen) {
        results.add("One pod of three frozen: calls", subject, (double) times.getTotalCount());
        results.add("One pod of three frozen: failed calls", subject, (double) failed.sum());
      } else {
        results.add("One call in fifty slow: p99, µs", subject, Load.micros(times, 99));
      }
    } finally {
      pods.forEach(RpcRuntime::close);
      Podrpc.deleteQueue(plan.uri(), Jobs.QUEUE);
    }
  }

  /** A share of its runs take 20 times as long. */
  private record Uneven(double slowShare) implements Jobs {
    @Override
    public CompletableFuture<Long> slow(int millis) {
      return new Jobs.Service().slow(20 * millis);
    }

    @Override
    public CompletableFuture<Long> quick(int millis) {
      return ThreadLocalRandom.current().nextDouble() < slowShare
          ? slow(millis)
          : new Jobs.Service().quick(millis);
    }
  }
}
