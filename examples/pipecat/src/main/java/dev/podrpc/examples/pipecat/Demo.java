package dev.podrpc.examples.pipecat;

import static java.util.Objects.requireNonNull;

import dev.podrpc.BreakerPolicy;
import dev.podrpc.BreakerState;
import dev.podrpc.CircuitOpenException;
import dev.podrpc.RpcException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcTarget;
import dev.podrpc.TargetUnavailableException;
import dev.podrpc.testing.EmbeddedBroker;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Two pods, one of which is killed. Each figure is measured, and each claim checked. */
public final class Demo {
  private final RpcRuntime runtime;
  private final PipecatV1Client pipecat;

  private Demo(RpcRuntime runtime) {
    this.runtime = runtime;
    this.pipecat = new PipecatV1Client(runtime);
  }

  public static void main(String[] arguments) throws IOException {
    String named = System.getenv().getOrDefault("AMQP_URI", "");
    try (EmbeddedBroker embedded = named.isBlank() ? EmbeddedBroker.start() : null) {
      System.out.println(
          "podrpc, on " + (embedded == null ? "the broker at AMQP_URI" : "the embedded broker"));
      tell(embedded == null ? named : embedded.uri());
    }
  }

  private static void tell(String uri) throws IOException {
    PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    try (PodProcess first = new PodProcess(uri, "10.0.0.1");
        PodProcess second = new PodProcess(uri, "10.0.0.2");
        RpcRuntime runtime =
            RpcRuntime.builder("ai-manager").uri(uri).meterRegistry(meters).build()) {
      String doomed = first.awaitHostId();
      String survivor = second.awaitHostId();
      Demo demo = new Demo(runtime);
      Map<String, List<Pipecatcall>> sessions = demo.spread(doomed, survivor);
      demo.reachOwners(sessions);
      kill(first, doomed, uri);
      demo.trip(requireNonNull(sessions.get(doomed)).get(0));
      demo.goOn(requireNonNull(sessions.get(survivor)).get(0));
      List<String> scraped =
          meters
              .scrape()
              .lines()
              .filter(line -> line.startsWith("ai_manager_circuitbreaker"))
              .toList();
      say("8. Prometheus scrapes:%n   %s", String.join(System.lineSeparator() + "   ", scraped));
      check(
          scraped.stream().map(line -> line.split("\\{", 2)[0]).distinct().count() == 3,
          "three metrics are exported");
    }
  }

  private Map<String, List<Pipecatcall>> spread(String one, String other) {
    Map<String, List<Pipecatcall>> byPod =
        Stream.generate(this::start).limit(20).collect(Collectors.groupingBy(Pipecatcall::hostId));
    check(byPod.keySet().equals(Set.of(one, other)), "both pods took calls");
    say("%n1. 20 sessions start on the shared queue, and spread over two pods:");
    new TreeMap<>(byPod).forEach((pod, calls) -> say("   %2d on %s", calls.size(), pod));
    return byPod;
  }

  private void reachOwners(Map<String, List<Pipecatcall>> byPod) {
    List<Pipecatcall> all = byPod.values().stream().flatMap(List::stream).toList();
    long reached =
        all.stream().filter(call -> message(call).hostId().equals(call.hostId())).count();
    check(reached == all.size(), "every message reached its session's pod");
    say(
        "2. A message to each: %d of %d reach the pod that holds the session.",
        reached, all.size());
  }

  /** A call sent before the broker has seen the socket close would wait out its timeout. */
  private static void kill(PodProcess pod, String hostId, String uri) {
    BreakerPolicy patient = BreakerPolicy.builder().consecutiveFailures(1000).build();
    try (RpcRuntime onlooker = RpcRuntime.builder("onlooker").uri(uri).breaker(patient).build()) {
      PipecatV1Client client = new PipecatV1Client(onlooker);
      client.withTimeout(Duration.ofSeconds(10)).ping(hostId);
      pod.kill();
      long killed = System.nanoTime();
      PipecatV1Client hasty = client.withTimeout(Duration.ofMillis(20));
      boolean gone =
          IntStream.range(0, 500)
              .anyMatch(
                  i ->
                      attempt(() -> hasty.ping(hostId)).failure()
                          instanceof TargetUnavailableException);
      check(gone, "the broker dropped the pod's queue");
      say(
          "3. %s is killed. The broker has dropped its queue within %.0f ms.",
          hostId, (System.nanoTime() - killed) / 1e6);
    }
  }

  private void trip(Pipecatcall lost) {
    String target = RpcTarget.pod(PipecatV1.class, lost.hostId()).queue();
    for (int failures = 1; failures <= 5; failures++) {
      check(
          runtime.health().breakers().get(target) == BreakerState.CLOSED,
          "the breaker is closed before the fifth failure");
      Attempt attempt = attempt(() -> message(lost));
      check(
          attempt.failure() instanceof TargetUnavailableException,
          "a call to a dead pod fails without a timeout");
      if (failures == 1) {
        say(
            "4. The next call to it fails in %.1f ms, not after its 3,000 ms timeout:%n   %s",
            attempt.nanos() / 1e6, requireNonNull(attempt.failure()).getMessage());
      }
    }
    Map<String, BreakerState> states = runtime.health().breakers();
    states.forEach(
        (name, state) ->
            check(
                (state == BreakerState.OPEN) == name.equals(target),
                "only the dead pod's breaker is open"));
    say("5. The fifth failure opens that pod's breaker alone:");
    states.forEach((name, state) -> say("   %-6s %s", state, name));

    List<Attempt> rejected =
        Stream.generate(() -> attempt(() -> message(lost)))
            .limit(10_000)
            .sorted(Comparator.comparingLong(Attempt::nanos))
            .toList();
    long median = rejected.get(rejected.size() / 2).nanos();
    check(
        rejected.stream().allMatch(attempt -> attempt.failure() instanceof CircuitOpenException)
            && median < 1_000_000,
        "rejections take microseconds");
    say(
        "6. %,d more calls to it are rejected, in a median of %.1f microseconds.",
        rejected.size(), median / 1e3);
  }

  private void goOn(Pipecatcall kept) {
    long started =
        Stream.generate(this::start)
            .limit(10)
            .filter(call -> call.hostId().equals(kept.hostId()))
            .count();
    check(started == 10 && message(kept).hostId().equals(kept.hostId()), "the other pod goes on");
    say("7. %s still takes its messages, and %d of 10 new sessions.", kept.hostId(), started);
  }

  private Pipecatcall start() {
    return pipecat.start(new StartCall(UUID.randomUUID(), "small"));
  }

  private Message message(Pipecatcall call) {
    return pipecat.sendMessage(call.hostId(), call.id(), "m1", "Hello", true, false);
  }

  private record Attempt(@Nullable RpcException failure, long nanos) {}

  private static Attempt attempt(Runnable call) {
    long start = System.nanoTime();
    try {
      call.run();
      return new Attempt(null, System.nanoTime() - start);
    } catch (RpcException e) {
      return new Attempt(e, System.nanoTime() - start);
    }
  }

  private static void check(boolean holds, String claim) {
    if (!holds) {
      throw new IllegalStateException("The story does not hold. Expected: " + claim);
    }
  }

  @SuppressWarnings("AnnotateFormatMethod")
  private static void say(String format, Object... figures) {
    System.out.println(String.format(Locale.ROOT, format, figures));
  }
}
