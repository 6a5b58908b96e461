package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.RpcPod;
import dev.podrpc.RpcRuntime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** What a pod says of its load, in metrics and to {@code describe}. */
@Tag("broker-neutral")
class LoadTest extends StreamFixture {
  @Test
  void theLoadFollowsTheHandlersAndKeepsRisingWithWhatIsRefused() {
    // A pod that knows how long a method takes refuses that long before the deadline.
    pod(
        "a",
        text -> text.equals("slow") ? taking(Duration.ofMillis(1200)).apply(text) : gate.pass(text),
        options -> options.handlers(4));
    RpcRuntime caller = caller();
    LabClient lab = new LabClient(caller);
    assertThat(gauge("podrpc.server.load", Lab.QUEUE)).isZero();
    lab.withTimeout(LONG).workLater("slow").join();
    eventually().until(() -> gauge("podrpc.server.load", Lab.QUEUE) == 0);

    List<CompletableFuture<String>> held =
        new ArrayList<>(many(2, i -> lab.withTimeout(LONG).workLater("x")));
    gate.awaitArrivals(2);
    assertThat(gauge("podrpc.server.load", Lab.QUEUE)).isEqualTo(0.5);

    held.addAll(many(2, i -> lab.withTimeout(LONG).workLater("x")));
    gate.awaitArrivals(4);
    for (int i = 0; i < 3; i++) {
      assertThat(failureOf(lab.withTimeout(Duration.ofSeconds(2)).workLater("x")))
          .hasMessageContaining("OVERLOADED");
    }

    RpcPod pod = caller.describe(Lab.class).get(0);
    assertThat(pod.refusals()).isEqualTo(3);
    assertThat(pod.load()).isEqualTo(1.6);
    assertThat(pod.handlers()).isEqualTo(4);
    assertThat(pod.longestRunning()).isGreaterThan(Duration.ofMillis(500));
    gate.close();
    held.forEach(CompletableFuture::join);
  }

  @Test
  void openStreamsCountAsLoad() {
    serve(this::paused, options -> options.maxStreams(4));
    FeedClient feed = feed();

    List<Iterator<String>> streams = many(3, i -> feed.lines("x").iterator());
    streams.forEach(Iterator::next);

    assertThat(gauge("podrpc.server.streams.active", Feed.QUEUE)).isEqualTo(3);
    assertThat(gauge("podrpc.server.load", Feed.QUEUE)).isEqualTo(0.75);
    gate.close();
    eventually().until(() -> gauge("podrpc.server.streams.active", Feed.QUEUE) == 0);
  }

  @Test
  void aDrainingPodSaysSoAndIsStillHealthy() {
    pod("a").server().drain();

    JsonNode health =
        rig.peer().call(Lab.podQueue("a"), "{\"uri\":\"/v1/health\",\"method\":\"GET\"}");

    assertThat(health.at("/status_code").asInt()).isEqualTo(200);
    assertThat(health.at("/data/draining").asBoolean()).isTrue();
    assertThat(caller().describe(Lab.class)).map(RpcPod::state).containsExactly("draining");
  }

  private double gauge(String name, String queue) {
    return meters.get(name).tag("queue", queue).gauge().value();
  }
}
