package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.BreakerPolicy;
import dev.podrpc.BreakerState;
import dev.podrpc.BrokerUnavailableException;
import dev.podrpc.CircuitOpenException;
import dev.podrpc.RpcException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.RpcTarget;
import dev.podrpc.annotation.BreakerKey;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.annotation.ServeStale;
import dev.podrpc.testing.BrokerLink;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("broker-neutral")
class FallbackTest extends LabTest {
  private static final String MODELS = "models.request";
  private static final LabClient.Fallback FALLBACK =
      new LabClient.Fallback() {
        @Override
        public String echo(RpcException failure, String text) {
          return "fallback " + text;
        }

        @Override
        public String work(RpcException failure, String text) {
          return "fallback " + text;
        }

        @Override
        public CompletableFuture<String> echoLater(RpcException failure, String text) {
          return CompletableFuture.completedFuture("fallback " + text);
        }
      };

  private final AtomicBoolean failing = new AtomicBoolean();

  @RpcService(queue = MODELS)
  interface Models {
    @ServeStale(maxAgeSeconds = 60)
    @Rpc(idempotent = true)
    List<String> predict(@BreakerKey String version, int[] input);

    @BreakerKey
    int versions();
  }

  @ParameterizedTest(name = "{0}")
  @CsvSource(
      delimiter = '|',
      value = {
        "not found | {\"status_code\":404} | RpcStatusException | RpcStatusException",
        "a counted status | {\"status_code\":500} | fallback x | RpcStatusException",
        "no envelope | junk | RpcProtocolException | RpcProtocolException",
        "no reply | silence | fallback x | RpcTimeoutException",
        "no queue | missing | fallback x | fallback x"
      })
  void aFallbackRunsOnlyWhereTheTableSays(
      String situation, String reply, String idempotent, String other) {
    switch (reply) {
      case "silence" -> rig.peer().declare(Lab.QUEUE);
      case "missing" -> {}
      default -> rig.peer().answerAll(Lab.QUEUE, reply);
    }
    LabClient lab =
        new LabClient(countingServerErrors())
            .withTimeout(reply.equals("silence") ? Duration.ofSeconds(1) : LONG)
            .withFallback(FALLBACK);

    assertThat(endOf(() -> lab.echo("x"))).as(situation).isEqualTo(idempotent);
    assertThat(endOf(() -> lab.echoLater("x").join())).isEqualTo(idempotent);
    assertThat(endOf(() -> lab.work("x"))).isEqualTo(other);
    assertThat(count("podrpc.client.fallbacks", "method", "work", "kind", "custom"))
        .isEqualTo(other.startsWith("fallback") ? 1 : 0);
  }

  @Test
  void aLostBrokerLetsACallFallBackIfItWasUnsentOrIsIdempotent() {
    pod("a");
    BrokerLink link = rig.link();
    LabClient lab =
        new LabClient(caller(options -> options.uri(link.uri())))
            .withTimeout(LONG)
            .withFallback(FALLBACK);
    CompletableFuture<String> idempotent = lab.echoLater("hold");
    CompletableFuture<String> other = inBackground(() -> lab.work("hold"));
    gate.awaitArrivals(2);

    link.cut();

    assertThat(idempotent.join()).isEqualTo("fallback hold");
    assertThat(((BrokerUnavailableException) failureOf(other)).mayHaveRun()).isTrue();
    assertThat(lab.work("unsent")).isEqualTo("fallback unsent");
  }

  @Test
  void anOpenBreakerAndAFullTargetFallBackAndAMethodLeftAloneRethrowsUncounted() {
    rig.peer().declare(Lab.QUEUE);
    RpcRuntime caller = caller(options -> options.maxCallsInFlight(1));
    LabClient lab = new LabClient(caller).withTimeout(LONG).withFallback(FALLBACK);
    CompletableFuture<String> filling = lab.workLater("x");

    assertThat(lab.work("full")).isEqualTo("fallback full");
    caller.targetControl("test").holdOpen(RpcTarget.shared(Lab.class), "down");
    assertThat(lab.work("open")).isEqualTo("fallback open");
    fails(1, CircuitOpenException.class, () -> lab.item("x"));

    assertThat(count("podrpc.client.fallbacks")).isEqualTo(2);
    assertThat(filling).isNotDone();
  }

  @Test
  void staleDataIsServedForTheSameArgumentsUntilItIsTooOldAndBeforeTheFallback() {
    FallbackTest_ModelsClient models =
        models(countingServerErrors())
            .withFallback(
                new FallbackTest_ModelsClient.Fallback() {
                  @Override
                  public List<String> predict(RpcException failure, String version, int[] input) {
                    return List.of("fallback");
                  }
                });
    models.predict("v2", new int[] {1}).add("changed by the caller");
    failing.set(true);
    clock.advance(Duration.ofSeconds(59));

    assertThat(models.predict("v2", new int[] {1})).containsExactly("v2 [1]");
    assertThat(models.predict("v2", new int[] {2})).containsExactly("fallback");
    clock.advance(Duration.ofSeconds(2));
    assertThat(models.predict("v2", new int[] {1})).containsExactly("fallback");
    assertThat(count("podrpc.client.fallbacks", "kind", "stale")).isEqualTo(1);
  }

  @Test
  void theStaleCacheIsBounded() {
    FallbackTest_ModelsClient models =
        models(
            caller(
                options ->
                    options
                        .staleCacheBytes(4000)
                        .breaker(BreakerPolicy.builder().failOnStatus(status -> true).build())));
    many(100, i -> models.predict("v2", new int[] {i}));
    failing.set(true);

    List<String> ends = many(100, i -> endOf(() -> models.predict("v2", new int[] {i}).get(0)));

    assertThat(ends).filteredOn(end -> end.startsWith("v2")).hasSizeBetween(1, 15);
  }

  @Test
  void aFailingVersionLeavesTheOtherOnItsQueueAlone() {
    RpcRuntime caller = countingServerErrors();
    FallbackTest_ModelsClient models = models(caller);
    failing.set(true);

    fails(5, RpcStatusException.class, () -> models.predict("v2-experimental", new int[0]));
    fails(1, CircuitOpenException.class, () -> models.predict("v2-experimental", new int[0]));

    assertThat(models.predict("v1", new int[0])).containsExactly("v1 []");
    assertThat(models.versions()).isEqualTo(2);
    assertThat(caller.health().breakers())
        .isEqualTo(
            Map.of(
                MODELS + "#v1",
                BreakerState.CLOSED,
                MODELS + "#v2-experimental",
                BreakerState.OPEN,
                MODELS + "#versions",
                BreakerState.CLOSED));
  }

  private RpcRuntime countingServerErrors() {
    return caller(
        options ->
            options.breaker(BreakerPolicy.builder().failOnStatus(status -> status >= 500).build()));
  }

  private FallbackTest_ModelsClient models(RpcRuntime caller) {
    Models service =
        new Models() {
          @Override
          public List<String> predict(String version, int[] input) {
            if (failing.get() && version.startsWith("v2")) {
              throw new RpcStatusException(503, "OUT_OF_MEMORY", "");
            }
            return List.of(version + " " + Arrays.toString(input));
          }

          @Override
          public int versions() {
            return 2;
          }
        };
    rig.serve(rig.runtime("models"), FallbackTest_ModelsServer.bind(service));
    return new FallbackTest_ModelsClient(caller);
  }

  private static String endOf(Supplier<String> call) {
    try {
      return call.get();
    } catch (CompletionException e) {
      return e.getCause().getClass().getSimpleName();
    } catch (RpcException e) {
      return e.getClass().getSimpleName();
    }
  }
}
