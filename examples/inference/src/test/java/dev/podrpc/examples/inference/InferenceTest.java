package dev.podrpc.examples.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.RpcRequest;
import dev.podrpc.RpcRuntime;
import dev.podrpc.testing.TestBroker;
import dev.podrpc.testing.WithBroker;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@WithBroker
class InferenceTest {
  private static final Pattern METRIC = Pattern.compile("podrpc_\\w+|_circuitbreaker_\\w+");
  private static final Pattern LABELS =
      Pattern.compile("by \\(([^)]*)\\)|[{,] ?(\\w+)(?:=~|!~|!=|=)");

  @Test
  void oneVersionBreaksAndMendsWhileTheOtherGoesOn(TestBroker broker) {
    List<String> story = new ArrayList<>();

    InferenceStory.tell(broker.uri(), new SimpleMeterRegistry(), story::add);

    assertThat(story)
        .containsExactly(
            "Pools: [v1]",
            "Both versions work: v1, v2-experimental",
            "Pools: [v1, v2-experimental]",
            "A text seen before gets its stale score, from v2-experimental",
            "A new text goes to the alternative, v1",
            "Or it gets a static answer, 0.5",
            "Breakers: {inference.request=CLOSED, inference.request#v1=CLOSED, inference.request#v2-experimental=OPEN}",
            "The next probe is due in 10 s",
            "The next probe is due in 30 s",
            "The next probe is due in 90 s",
            "Mended: v2-experimental",
            "Streamed: tokens arrive tokens arrive tokens");
  }

  @Test
  void onlyThePodThatFirstUsedAModelLoadsIt(TestBroker broker) {
    List<RpcRuntime> pods =
        Stream.generate(
                () -> broker.closeAfter(RpcRuntime.builder("inference").uri(broker.uri()).build()))
            .limit(2)
            .toList();
    pods.forEach(pod -> pod.serve(InferenceServer.bind(new Models(pod))));
    Inference inference = new InferenceClient(pods.get(0));

    for (int call = 0; call < 10; call++) {
      assertThat(inference.score(Models.STABLE, "abc").value()).isEqualTo(0.75);
    }
    assertThatThrownBy(() -> inference.score("v9", "abc")).hasMessageContaining("MODEL_NOT_FOUND");

    assertThat(pods)
        .flatMap(pod -> pod.pools(Inference.class).joined())
        .containsExactly(Models.STABLE);
  }

  @ParameterizedTest
  @ValueSource(strings = {"monitoring/dashboard.json", "monitoring/alerts.yml"})
  void everyMetricAndLabelThatMonitoringUsesIsExported(String file, TestBroker broker)
      throws IOException {
    PrometheusMeterRegistry meters = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    List<String> series = new ArrayList<>();
    RpcRuntime stranger =
        broker.closeAfter(RpcRuntime.builder("stranger").uri(broker.uri()).build());
    InferenceStory.tell(
        broker.uri(),
        meters,
        line -> {
          stranger.sendRequest(RpcRequest.of("inference.request", "GET", "/unknown"));
          meters.scrape().lines().filter(each -> !each.startsWith("#")).forEach(series::add);
        });

    List<String> queries =
        Files.readAllLines(Path.of(file)).stream()
            .filter(line -> line.matches("\\s*\"?expr\"?:.*"))
            .toList();

    assertThat(queries).hasSizeGreaterThan(4);
    for (String query : queries) {
      List<String> metrics =
          METRIC
              .matcher(query)
              .results()
              .map(found -> found.group().replaceFirst("^_", "gateway_"))
              .toList();
      List<String> labels =
          LABELS
              .matcher(query)
              .results()
              .flatMap(
                  found ->
                      Stream.of(
                          Objects.requireNonNullElse(found.group(1), found.group(2)).split(", ")))
              .filter(label -> !Set.of("__name__", "job", "instance").contains(label))
              .toList();
      assertThat(metrics).as(query).isNotEmpty();
      assertThat(query.contains("exported_service"))
          .as(query)
          .isEqualTo(labels.contains("service"));
      assertThat(query.contains(" offset ")).as(query).isEqualTo(query.contains("increase("));
      metrics.forEach(
          metric ->
              assertThat(series)
                  .as(query)
                  .anyMatch(
                      line ->
                          line.matches(metric + "[{ ].*")
                              && labels.stream().allMatch(label -> line.contains(label + "=\""))));
    }
  }
}
