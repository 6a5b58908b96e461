package dev.podrpc.examples.inference;

import dev.podrpc.BreakerPolicy;
import dev.podrpc.CircuitOpenException;
import dev.podrpc.RpcException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcTarget;
import dev.podrpc.testing.EmbeddedBroker;
import dev.podrpc.testing.FakeClock;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.TreeSet;
import java.util.function.Consumer;

/**
 * Loads a model version, breaks it and mends it, on {@code AMQP_URI} or else the embedded broker.
 */
public final class InferenceStory {
  private InferenceStory() {}

  public static void main(String[] arguments) {
    System.setProperty("org.slf4j.simpleLogger.defaultLogLevel", "error");
    String named = System.getenv().getOrDefault("AMQP_URI", "");
    try (EmbeddedBroker embedded = named.isBlank() ? EmbeddedBroker.start() : null) {
      tell(
          embedded == null ? named : embedded.uri(),
          new SimpleMeterRegistry(),
          System.out::println);
    }
  }

  /** The breakers run on a fake clock, so that the story need not wait out their cooldowns. */
  static void tell(String uri, MeterRegistry meters, Consumer<String> say) {
    // snippet:policy
    BreakerPolicy policy =
        BreakerPolicy.builder()
            .consecutiveFailures(3)
            .failureRate(0.5, Duration.ofSeconds(10), 20)
            .failOnStatus(status -> status >= 500)
            .slowCall(Duration.ofSeconds(2))
            .cooldown(Duration.ofSeconds(10))
            .backoff(3, Duration.ofMinutes(5))
            .build();
    RpcRuntime.Builder gateway =
        RpcRuntime.builder("gateway").uri(uri).breaker("inference.*", policy);
    // end:policy
    FakeClock clock = new FakeClock();
    try (RpcRuntime pod = RpcRuntime.builder("inference").uri(uri).meterRegistry(meters).build();
        RpcRuntime caller = gateway.meterRegistry(meters).breakerClock(clock).build()) {
      Models models = new Models(pod);
      models.load(Models.STABLE);
      // snippet:health

      pod.addHealthCheck("stable model", () -> models.score(Models.STABLE, "probe").value() > 0);
      pod.serve(InferenceServer.bind(models));
      caller.watchHealth(RpcTarget.shared(Inference.class));
      // end:health
      InferenceClient plain = new InferenceClient(caller);
      say.accept("Pools: " + new TreeSet<>(pod.pools(Inference.class).joined()));
      say.accept(
          "Both versions work: "
              + plain.score(Models.STABLE, "seen").model()
              + ", "
              + plain.score(Models.EXPERIMENTAL, "seen").model());

      say.accept("Pools: " + new TreeSet<>(pod.pools(Inference.class).joined()));

      models.outOfMemory = true;
      fallBack(plain, say);
      say.accept("Breakers: " + caller.health().breakers());
      for (int probe = 0; probe < 3; probe++) {
        Duration cooldown = cooldown(plain);
        say.accept("The next probe is due in " + cooldown.toSeconds() + " s");
        clock.advance(cooldown);
        models.outOfMemory = probe < 2;
        plain.score(Models.EXPERIMENTAL, "seen");
      }
      say.accept("Mended: " + plain.score(Models.EXPERIMENTAL, "new").model());

      pod.serve(ChatServer.bind(new Parrot()));
      say.accept("Streamed: " + Parrot.firstWords(new ChatClient(caller), "tokens arrive"));
    }
  }

  private static void fallBack(InferenceClient plain, Consumer<String> say) {
    // snippet:fallback
    InferenceClient orStable =
        plain.withFallback(
            new InferenceClient.Fallback() {
              @Override
              public Inference.Score score(RpcException failure, String model, String text) {
                return plain.score(Models.STABLE, text);
              }
            });
    // end:fallback
    InferenceClient orNeutral =
        plain.withFallback(
            new InferenceClient.Fallback() {
              @Override
              public Inference.Score score(RpcException failure, String model, String text) {
                return new Inference.Score("none", 0.5);
              }
            });
    say.accept(
        "A text seen before gets its stale score, from "
            + orStable.score(Models.EXPERIMENTAL, "seen").model());
    say.accept(
        "A new text goes to the alternative, "
            + orStable.score(Models.EXPERIMENTAL, "new").model());
    say.accept(
        "Or it gets a static answer, " + orNeutral.score(Models.EXPERIMENTAL, "new").value());
  }

  private static Duration cooldown(InferenceClient plain) {
    try {
      plain.score(Models.EXPERIMENTAL, "new");
      throw new IllegalStateException("the breaker should be open");
    } catch (CircuitOpenException e) {
      return e.retryAfter();
    }
  }
}
