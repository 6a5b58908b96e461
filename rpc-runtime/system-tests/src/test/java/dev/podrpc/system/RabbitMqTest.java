package dev.podrpc.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.BrokerUnavailableException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.rig.Peer;
import dev.podrpc.testing.BrokerLink;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** Queue arguments and exchanges, which the embedded broker lacks. */
@EnabledIf("dev.podrpc.rig.Rig#isRabbitMq")
class RabbitMqTest extends LabTest {
  @Test
  void aQueueThatIsDeclaredOtherwiseIsNamed() {
    rig.peer().declare(Lab.QUEUE, Map.of("x-max-length", 10));

    assertThatThrownBy(() -> pod("a"))
        .isInstanceOf(BrokerUnavailableException.class)
        .hasMessageContainingAll("\"lab.request\"", "other settings", "x-max-length");
  }

  @Test
  void aServerWhoseDeclareFailsAfterAReconnectKeepsTryingWhileItsOtherQueueGoesOn() {
    BrokerLink link = rig.link();
    Pod pod = pod("a", text -> text, options -> options.uri(link.uri()));
    Peer peer = rig.peer();
    LabClient lab = client();
    link.cut();
    awaitRelease(peer, "a");
    assertThat(peer.tryDelete(Lab.QUEUE)).isTrue();
    peer.declare(Lab.QUEUE, Map.of("x-max-length", 10));

    link.restore();
    eventually().until(() -> pod.runtime().health().toString().contains("other settings"));
    assertThat(lab.session("a", "goes on")).isEqualTo("a:goes on");
    assertThat(peer.tryDelete(Lab.QUEUE)).isTrue();

    eventually().until(() -> pod.runtime().health().ready());
    assertThat(lab.work("back")).isEqualTo("back");
  }

  /** Pauses between tries are random, so one pod alone could get the order right by luck. */
  @RepeatedTest(5)
  void afterAQuickReconnectAPodHasItsOwnQueueBeforeItTakesSharedWork() {
    BrokerLink link = rig.link();
    Peer peer = rig.peer();
    List<Pod> pods = many(8, i -> pod("p" + i, text -> text, options -> options.uri(link.uri())));
    link.cut();
    for (int i = 0; i < pods.size(); i++) {
      awaitRelease(peer, "p" + i);
      RpcRuntime runtime = pods.get(i).runtime();
      eventually().until(() -> !runtime.health().consumers().get(Lab.QUEUE));
    }

    link.restore();

    for (Pod pod : pods) {
      eventually().until(() -> pod.runtime().health().consumers().get(Lab.QUEUE));
      assertThat(pod.runtime().health().consumers()).hasSize(2).doesNotContainValue(false);
    }
  }

  @Test
  void theSharedQueueIsDeclaredAsGoDeclaresItOrAsAQuorumQueue() {
    Peer peer = rig.peer();
    Pod classic = pod("a");
    peer.declare(Lab.QUEUE);
    classic.server().close();
    assertThat(peer.tryDelete(Lab.QUEUE)).isTrue();

    pod("b", text -> text, options -> options.quorumQueues(true));

    peer.declare(Lab.QUEUE, Map.of("x-queue-type", "quorum"));
    assertThat(client().work("x")).isEqualTo("x");
  }

  @Test
  void anIdleQuorumConsumerStaysReadyAndSingleAfterAFaultAndStillDrains() {
    Pod pod = pod("a", text -> text, options -> options.quorumQueues(true));
    Peer peer = rig.peer();
    Logs logs = rig.own(new Logs());
    assertThat(peer.tryDelete(Lab.QUEUE)).isTrue();
    eventually().until(() -> logs.lines().toString().contains("cancelled the consumer"));

    // Long enough for the consumer to be replaced.
    eventually()
        .during(Duration.ofSeconds(9))
        .atMost(Duration.ofSeconds(15))
        .until(() -> pod.runtime().health().ready());

    assertThat(peer.inspect(Lab.QUEUE).getConsumerCount()).isOne();
    assertThat(client().work("x")).isEqualTo("x");
    pod.server().drain();
    eventually().until(() -> peer.inspect(Lab.QUEUE).getConsumerCount() == 0);
  }

  @Test
  void delayedRequestsFromGoComeThroughTheExchangeThatAServerIsBoundTo() throws IOException {
    Peer go = rig.peer();
    UnaryOperator<RpcRuntime.Builder> bound = options -> options.delayExchange("lab.delay");
    assertThatThrownBy(() -> pod("a", text -> text, bound))
        .hasMessageContaining("no exchange 'lab.delay'");
    go.channel().exchangeDeclare("lab.delay", "direct", true);
    rig.own(() -> go.channel().exchangeDelete("lab.delay"));
    Pod pod = pod("a", text -> text, bound);

    go.channel()
        .basicPublish(
            "lab.delay",
            Lab.QUEUE,
            null,
            "{\"uri\":\"/v1/work\",\"method\":\"POST\",\"data\":{\"text\":\"shared\"}}"
                .getBytes(UTF_8));
    go.channel()
        .basicPublish(
            "lab.delay",
            Lab.podQueue("a"),
            null,
            "{\"uri\":\"/v1/sessions\",\"method\":\"POST\",\"data\":{\"text\":\"own\"}}"
                .getBytes(UTF_8));

    eventually()
        .untilAsserted(() -> assertThat(pod.runs()).containsExactlyInAnyOrder("shared", "own"));
  }

  /** Waits until the broker has let go of a pod's queue. Until then it refuses to delete it. */
  private static void awaitRelease(Peer peer, String hostId) {
    eventually().until(() -> peer.tryDelete(Lab.podQueue(hostId)));
  }
}
