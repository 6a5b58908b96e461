package dev.podrpc.spring;

import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.BreakerPolicy;
import dev.podrpc.MethodPolicy;
import dev.podrpc.Packing;
import dev.podrpc.RpcRuntime;
import java.io.IOException;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.assertj.core.api.recursive.comparison.RecursiveComparisonConfiguration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class PropertiesTest extends BootFixture {
  /** Options that take code, and so come from a bean or a customizer; and TLS, from a bundle. */
  private static final Set<String> HOOKS =
      Set.of(
          "meterRegistry",
          "observationRegistry",
          "breakerListener",
          "breakerClock",
          "json",
          "sslContext",
          "sslContextSupplier",
          "credentials",
          "clientInterceptor",
          "serverInterceptor",
          "mapException",
          "handlerExecutor",
          "callbackExecutor");

  private static final String EVERY_PROPERTY =
      """
      service-name=named host-id=h heartbeat=1s breaker-idle-time=3s max-breakers=4
      max-breaker-keys=5 max-calls-in-flight=6 stale-cache-bytes=7KB critical-targets=c.*
      max-message-bytes=8MB max-json-depth=9 handlers=10 prefetch=11 quorum-queues=true
      delay-exchange=later start-timeout=12s close-timeout=13s health-interval=14s
      health-timeout=15s claim-log=false
      breaker.consecutive-failures=21 breaker.failure-rate.rate=0.5
      breaker.failure-rate.window=22s breaker.failure-rate.minimum-calls=23
      breaker.slow-call=24s breaker.latency-percentile.percentile=0.9
      breaker.latency-percentile.limit=25s breaker.latency-percentile.window=26s
      breaker.latency-percentile.minimum-calls=27 breaker.cooldown=28s
      breaker.backoff.multiplier=3 breaker.backoff.max=29s breaker.probes=30
      breaker.probe-interval=31s
      queue-prefix=p. propagate-headers=a,b propagate-cancellation=true max-buffered-bytes=3GB
      methods.x.pattern=A.* methods.x.timeout=41s methods.x.attempts=42 methods.x.hedge-after=1s
      methods.x.max-concurrency=43
      max-streams=16 max-deliveries=17 give-up-after=18s consumer-timeout=19m packing=all open-telemetry=true
      stream-resume-timeout=20s key-lease=51s max-keys=52 max-pools=53
      event-retry-delays=54s,55m
      """;

  private static final RecursiveComparisonConfiguration BY_VALUE =
      RecursiveComparisonConfiguration.builder()
          .withEqualsForType((a, b) -> a.pattern().equals(b.pattern()), Pattern.class)
          .withEqualsForType((a, b) -> a.getValue().equals(b.getValue()), Map.Entry.class)
          .build();

  @Test
  void everyOptionAndRuleHasAPropertyOrAHook() throws IOException {
    Set<String> names = metadata().keySet();
    assertThat(optionsOf(RpcRuntime.Builder.class))
        .containsAll(HOOKS)
        .filteredOn(option -> !HOOKS.contains(option))
        .allSatisfy(option -> assertHas(names, "podrpc.", option));
    assertThat(optionsOf(BreakerPolicy.Builder.class))
        .isNotEmpty()
        .allSatisfy(rule -> assertHas(names, "podrpc.breaker.", rule));
  }

  @Test
  void everyPropertyIsDescribedForTheIdeAndInTheManual() throws IOException {
    String manual = Files.readString(Path.of("../../docs/reference/spring-boot.md"));
    List<String> options =
        optionsOf(RpcRuntime.Builder.class).stream()
            .map(option -> "podrpc." + DataObjectPropertyName.toDashedForm(option))
            .toList();
    assertThat(metadata())
        .isNotEmpty()
        .allSatisfy(
            (name, description) -> {
              assertThat(description).as(name).isNotBlank();
              // The manual lists a builder's option once, and gives the rule for its property's
              // name.
              assertThat(
                      options.contains(name)
                          || manual.contains(name.substring(name.lastIndexOf('.') + 1) + "`"))
                  .as(name)
                  .isTrue();
            });
  }

  @Test
  void eachPropertySetsItsOwnOption() {
    BreakerPolicy policy =
        BreakerPolicy.builder()
            .consecutiveFailures(21)
            .failureRate(0.5, ofSeconds(22), 23)
            .slowCall(ofSeconds(24))
            .latencyPercentile(0.9, ofSeconds(25), ofSeconds(26), 27)
            .cooldown(ofSeconds(28))
            .backoff(3, ofSeconds(29))
            .probes(30)
            .probeInterval(ofSeconds(31))
            .build();
    RpcRuntime.Builder expected =
        RpcRuntime.builder("named")
            .uri(broker.uri())
            .hostId("h")
            .heartbeat(ofSeconds(1))
            .breaker(policy)
            .breakerIdleTime(ofSeconds(3))
            .maxBreakers(4)
            .maxBreakerKeys(5)
            .maxCallsInFlight(6)
            .staleCacheBytes(7 << 10)
            .criticalTarget("c.*")
            .maxMessageBytes(8 << 20)
            .maxJsonDepth(9)
            .handlers(10)
            .prefetch(11)
            .quorumQueues(true)
            .claimLog(false)
            .delayExchange("later")
            .startTimeout(ofSeconds(12))
            .closeTimeout(ofSeconds(13))
            .healthInterval(ofSeconds(14))
            .healthTimeout(ofSeconds(15))
            .queuePrefix("p.")
            .propagateHeaders("a", "b")
            .propagateCancellation(true)
            .maxBufferedBytes(3L << 30)
            .maxStreams(16)
            .streamResumeTimeout(ofSeconds(20))
            .maxDeliveries(17)
            .giveUpAfter(ofSeconds(18))
            .consumerTimeout(ofMinutes(19))
            .packing(Packing.ALL)
            .openTelemetry(true)
            .keyLease(ofSeconds(51))
            .maxKeys(52)
            .maxPools(53)
            .eventRetryDelays(ofSeconds(54), ofMinutes(55))
            .method(
                "A.*",
                MethodPolicy.builder()
                    .timeout(ofSeconds(41))
                    .attempts(42)
                    .hedgeAfter(ofSeconds(1))
                    .maxConcurrency(43)
                    .build());
    assertThat(builderFrom(EVERY_PROPERTY)).usingRecursiveComparison(BY_VALUE).isEqualTo(expected);
  }

  /** Without this, a new option could be left out of the test above, or be given its default. */
  @Test
  void everyOptionWithAPropertyIsSetThereToSomethingOtherThanItsDefault() {
    RpcRuntime.Builder defaults = builderFrom("service-name=named");
    assertThat(builderFrom("service-name=named"))
        .usingRecursiveComparison(BY_VALUE)
        .isEqualTo(defaults);

    for (String option : optionsOf(RpcRuntime.Builder.class)) {
      if (!HOOKS.contains(option) && !option.equals("uri")) { // Every test here sets the URI.
        assertThat(builderFrom("service-name=named " + propertiesFor("", option)))
            .as(option)
            .usingRecursiveComparison(BY_VALUE)
            .isNotEqualTo(defaults);
      }
    }
    assertThat(optionsOf(BreakerPolicy.Builder.class))
        .filteredOn(rule -> !rule.equals("failOnStatus")) // It has its own test, below.
        .allSatisfy(rule -> assertThat(propertiesFor("breaker.", rule)).as(rule).isNotEmpty());
    assertThat(optionsOf(MethodPolicy.Builder.class))
        .isNotEmpty()
        .allSatisfy(rule -> assertThat(propertiesFor("methods.x.", rule)).as(rule).isNotEmpty());
  }

  private static String propertiesFor(String prefix, String option) {
    String name = Pattern.quote(prefix + DataObjectPropertyName.toDashedForm(option));
    return Arrays.stream(EVERY_PROPERTY.split("\\s+"))
        .filter(property -> property.matches(name + "s?[.=].*"))
        .collect(joining(" "));
  }

  @Test
  void statusesAreCodesOrRanges() {
    assertThat(builderFrom("breaker.fail-on-status=429,500-502"))
        .extracting("breaker.rules.failOnStatus")
        .isInstanceOfSatisfying(
            IntPredicate.class,
            counted ->
                assertThat(IntStream.range(300, 600).filter(counted))
                    .containsExactly(429, 500, 501, 502));
  }

  @Test
  void aCustomizerHasTheLastWord() {
    runner("host-id=property")
        .withBean(RpcRuntimeCustomizer.class, () -> builder -> builder.hostId("customized"))
        .run(
            context ->
                assertThat(context.getBean(RpcRuntime.class).hostId()).isEqualTo("customized"));
  }

  @ParameterizedTest
  @CsvSource({
    "handlerz=1, podrpc.handlerz",
    "server.grace=1s, podrpc.server.grace",
    "breaker.failure-rate.windw=1s, podrpc.breaker.failure-rate.windw",
    "targets.x.pattern=a targets.x.breaker.probes=1 targets.x.breaker.cooldwn=1s, podrpc.targets.x.breaker.cooldwn",
    "targets.x.pattern=a targets.x.probes=1, podrpc.targets.x.probes",
    "targets.x.breaker.probes=1, podrpc.targets.x.pattern must be set",
    "targets.x.pattern=a, a rule under podrpc.targets.x.breaker must be set",
    "breaker.backoff.multiplier=2, podrpc.breaker: backoff.max must be set",
    "breaker.probes=0, podrpc.breaker: probes",
    "breaker.fail-on-status=599-500, fail-on-status takes codes",
    "max-message-bytes=2GB, podrpc.max-message-bytes must be",
    "methods.x.attempts=2, podrpc.methods.x.pattern must be set",
    "methods.x.pattern=* methods.x.attempts=0, podrpc.methods.x: attempts",
    "server.grace-period=-1s, grace-period is negative",
  })
  void aMisspeltOrSenselessPropertyFailsTheStartByName(String properties, String error) {
    runner(properties)
        .run(context -> assertThat(context).getFailure().hasStackTraceContaining(error));
  }

  private RpcRuntime.Builder builderFrom(String properties) {
    RpcRuntime.Builder[] seen = new RpcRuntime.Builder[1];
    runner(properties)
        .withBean(RpcRuntimeCustomizer.class, () -> builder -> seen[0] = builder)
        .run(context -> assertThat(context).hasNotFailed());
    return seen[0];
  }

  private ApplicationContextRunner runner(String properties) {
    return new ApplicationContextRunner()
        .withConfiguration(AutoConfigurations.of(PodRpcAutoConfiguration.class))
        .withPropertyValues("spring.application.name=app", "podrpc.uri=" + broker.uri())
        .withPropertyValues(
            Arrays.stream(properties.split("\\s+"))
                .map(each -> "podrpc." + each)
                .toArray(String[]::new));
  }

  private static void assertHas(Set<String> names, String prefix, String option) {
    String property = prefix + DataObjectPropertyName.toDashedForm(option);
    assertThat(names)
        .as(property)
        .anyMatch(
            name ->
                name.equals(property)
                    || name.equals(property + "s")
                    || name.startsWith(property + "."));
  }

  private static List<String> optionsOf(Class<?> builder) {
    return Arrays.stream(builder.getMethods())
        .filter(method -> method.getReturnType() == builder)
        .map(Method::getName)
        .toList();
  }

  private static Map<String, String> metadata() throws IOException {
    String json =
        Files.readString(Path.of("target/classes/META-INF/spring-configuration-metadata.json"));
    Map<String, String> descriptions = new HashMap<>();
    for (JsonNode property : new JsonMapper().readTree(json).get("properties")) {
      descriptions.put(property.get("name").asString(), property.path("description").asString(""));
    }
    descriptions.keySet().removeIf(name -> !name.startsWith("podrpc."));
    return descriptions;
  }
}
