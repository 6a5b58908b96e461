package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.TargetUnavailableException;
import dev.podrpc.rig.Peer;
import dev.podrpc.rig.RabbitCluster;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

/** A broker whose limits are lower than podrpc expects. The runtimes have default options. */
@EnabledIfSystemProperty(named = RabbitCluster.SBIN, matches = ".+")
class StrictBrokerTest extends PrivateNodeFixture {
  @BeforeAll
  static void start(@TempDir Path directory) {
    startNode(directory, "max_message_size = 100000", "consumer_timeout = 3000");
    // By default the broker looks for late acks only once a minute.
    node.ctl("eval", "application:set_env(rabbit, channel_tick_interval, 500).");
  }

  @Test
  void aJobThatOutlastsTheConsumerTimeoutRunsOnceAndHarmsNoOtherCall() {
    Logs logs = rig.own(new Logs());
    Pod pod =
        pod("a", text -> taking(Duration.ofSeconds(text.startsWith("job") ? 5 : 1)).apply(text));
    LabClient lab = client().withTimeout(LONG);

    for (String job : List.of("job 1", "job 2")) {
      CompletableFuture<String> running = lab.echoLater(job);
      while (!running.isDone()) {
        assertThat(lab.work("other")).isEqualTo("other");
      }
      assertThat(running.join()).isEqualTo(job);
    }

    assertThat(pod.runs())
        .filteredOn(run -> run.startsWith("job"))
        .containsExactly("job 1", "job 2");
    assertThat(logs.lines())
        .filteredOn(line -> line.contains("consumer_timeout is 3000 ms"))
        .hasSize(1);
  }

  @Test
  void podsThatAreToldTheConsumerTimeoutNeverLoseAChannelToIt() {
    Logs logs = rig.own(new Logs());
    List<Pod> pods =
        many(
            2,
            i ->
                pod(
                    "p" + i,
                    taking(Duration.ofSeconds(5)),
                    options -> options.consumerTimeout(Duration.ofSeconds(3))));

    assertThat(client().withTimeout(LONG).echo("job")).isEqualTo("job");

    assertThat(pods.stream().flatMap(pod -> pod.runs().stream())).containsExactly("job");
    assertThat(logs.lines()).noneMatch(line -> line.contains("Not serving"));
  }

  @Test
  void aReplyOverTheBrokersLimitBecomesAnErrorForItsCallerAlone() {
    Pod pod = pod("a", text -> text.equals("large") ? "x".repeat(200_000) : gate.holdSome(text));
    CompletableFuture<String> other = client().withTimeout(LONG).workLater("hold");
    gate.awaitArrivals(1);

    JsonNode reply = Peer.json(rig.peer().send(Lab.QUEUE, echo("large"), Map.of()).next());

    assertThat(reply.at("/data/reason").asString()).isEqualTo("REPLY_NOT_SENDABLE");
    assertThat(reply.at("/data/message").asString()).contains("100000");
    gate.close();
    assertThat(other.join()).isEqualTo("hold");
    assertThat(pod.runs()).containsExactly("hold", "large");
  }

  @Test
  void anItemOverTheBrokersLimitEndsItsStreamWithAnError() {
    rig.serve(
        rig.runtime("feed", options -> options.hostId("a")),
        FeedServer.bind(
            new FeedService(
                name ->
                    Stream.of("first", "hold", "x".repeat(200_000), "last").map(gate::holdSome))));
    Iterator<String> lines = new FeedClient(caller()).lines("x").iterator();
    assertThat(lines.next()).isEqualTo("first");
    gate.close();

    assertThatThrownBy(() -> lines.forEachRemaining(line -> assertThat(line).isEqualTo("hold")))
        .hasMessageContainingAll("REPLY_NOT_SENDABLE", "100000");
  }

  @Test
  void aRequestOverTheBrokersLimitFailsAlone() {
    pod("a");
    LabClient lab = client().withTimeout(LONG);
    CompletableFuture<String> other = lab.workLater("hold");
    gate.awaitArrivals(1);

    assertThatThrownBy(() -> lab.work("x".repeat(200_000)))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContainingAll("the broker refused it", "100000");

    assertThatThrownBy(() -> lab.after(SHORT).work("x".repeat(200_000)))
        .hasMessageContaining("the broker refused it");
    lab.after(SHORT).session("a", "x".repeat(90_000));
    assertThat(lab.work("x".repeat(90_000))).hasSize(90_000);
    fails(1, TargetUnavailableException.class, () -> lab.session("gone", "x".repeat(95_000)));
    gate.close();
    assertThat(other.join()).isEqualTo("hold");
  }
}
