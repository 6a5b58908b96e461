package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import com.rabbitmq.client.AMQP;
import dev.podrpc.RpcRuntime;
import dev.podrpc.rig.MethodProxy;
import dev.podrpc.rig.RabbitCluster;
import dev.podrpc.rig.Rig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** A broker that makes no streams or quorum queues, and has a few from before it stopped. */
@Tag("slow")
@EnabledIfSystemProperty(named = RabbitCluster.SBIN, matches = ".+")
class QueueTypesOffTest extends PrivateNodeFixture {
  @BeforeAll
  static void start(@TempDir Path directory) {
    startNode(directory);
    assumeFalse(node.ctl("version").matches("(?s)(3|4\\.[01])\\..*"), "needs RabbitMQ 4.2");
    try (Rig earlier = new Rig(node::uri)) {
      RpcRuntime caller = earlier.runtime("earlier");
      new LabClient(caller).withTimeout(LONG).after(Duration.ofDays(1)).session("gone", "x");
    }
    // This is what queue_types.stream.enabled and queue_types.quorum.enabled set.
    node.ctl(
        "eval",
        "application:set_env(rabbit, stream_queues_enabled, false), application:set_env(rabbit, quorum_queues_enabled, false).");
  }

  @Test
  void withoutStreamsDelayedRequestsRunWithAWarningAndHarmNoOtherCall() {
    Logs logs = rig.own(new Logs());
    MethodProxy proxy = rig.own(new MethodProxy(rig.uri()));
    Pod pod = pod("a", gate::holdSome, options -> options.uri(proxy.uri()));
    LabClient lab = client().withTimeout(LONG);
    CompletableFuture<String> other = lab.workLater("hold");
    gate.awaitArrivals(1);

    for (int i = 1; i <= 5; i++) {
      int runs = i + 1;
      lab.after(SHORT).work("later");
      eventually().atMost(Duration.ofSeconds(5)).until(() -> pod.runs().size() == runs);
    }

    gate.close();
    assertThat(other.join()).isEqualTo("hold");
    assertThat(pod.runtime().health().warnings())
        .singleElement()
        .asString()
        .contains("can run twice");
    assertThat(logs.lines()).noneMatch(line -> line.contains("No connection"));
    assertThat(proxy.sent())
        .filteredOn(
            sent ->
                sent.method() instanceof AMQP.Queue.Declare declare
                    && declare.getQueue().contains(".claims."))
        .hasSize(1);
  }

  @Test
  void withoutQuorumQueuesDelayedRequestsUseTheOlderChainWithAWarning() {
    Logs logs = rig.own(new Logs());
    Pod pod = pod("a");
    RpcRuntime caller = caller();

    new LabClient(caller).withTimeout(LONG).after(SHORT).echo("later");

    eventually().untilAsserted(() -> assertThat(pod.runs()).containsExactly("later"));
    assertThat(caller.health().warnings())
        .singleElement()
        .asString()
        .contains("podrpc.delay.v1", "no quorum queues");
    assertThat(logs.lines()).noneMatch(line -> line.contains("No connection"));
  }

  @Test
  void aPodKeepsItsConnectionWhenItAsksForAQuorumQueueOrDelaysAnEarlyRequest() {
    Logs logs = rig.own(new Logs());
    Pod pod = pod("a", text -> text, options -> options.quorumQueues(true));
    Map<String, Object> early = Map.of("podrpc-due-at-ms", System.currentTimeMillis() + 2000);

    rig.peer()
        .publish(Lab.QUEUE, new AMQP.BasicProperties.Builder().headers(early).build(), echo("x"));

    eventually().untilAsserted(() -> assertThat(pod.runs()).isEqualTo(List.of("x")));
    assertThat(pod.runtime().health().warnings()).anyMatch(each -> each.contains("classic queue"));
    assertThat(logs.lines()).noneMatch(line -> line.contains("No connection"));
  }
}
