package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.rabbitmq.client.AMQP;
import dev.podrpc.RpcRequest;
import dev.podrpc.RpcRuntime;
import dev.podrpc.rig.MethodProxy;
import dev.podrpc.rig.Peer;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Queues and messages that podrpc did not make, and the ways in which RabbitMQ 4.3 differs. */
@EnabledIf(LabTest.ON_RABBITMQ)
class OtherBrokersTest extends LabTest {
  private static final String DUE = "podrpc.delay.v2.due.";

  /** The queues are durable, because RabbitMQ 4.3 refuses a transient one that is not exclusive. */
  @ParameterizedTest(name = "auto-delete, and not expiring: {0}")
  @ValueSource(booleans = {true, false})
  void aRawDelayedRequestLeavesNothingBehindForAGoPodsOwnQueue(boolean autoDelete)
      throws IOException {
    String queue = "lab.go." + UUID.randomUUID();
    rig.deleteLater(List.of(queue, DUE + queue));
    Peer peer = rig.peer();
    peer.channel()
        .queueDeclare(
            queue, true, false, autoDelete, autoDelete ? Map.of() : Map.of("x-expires", 60_000));

    caller().sendRequest(delayedFor(queue));

    eventually().until(() -> peer.inspect(queue).getMessageCount() == 1);
    assertThatThrownBy(() -> peer.inspect(DUE + queue)).hasStackTraceContaining("NOT_FOUND");
  }

  @Test
  void aRawDelayedRequestForASharedQueueTakesThePathThatCannotLoseIt() {
    String queue = "lab.shared." + UUID.randomUUID();
    rig.deleteLater(List.of(DUE + queue));
    Peer peer = rig.peer();
    peer.declare(queue);

    caller().sendRequest(delayedFor(queue));

    assertThat(peer.inspect(DUE + queue).getQueue()).isEqualTo(DUE + queue);
    eventually().until(() -> peer.inspect(queue).getMessageCount() == 1);
  }

  /**
   * RabbitMQ 4.3 refuses a passive declaration to a user with no permission on the queue. The proxy
   * gets the same ACCESS_REFUSED from any version, by declaring a reserved name instead.
   */
  @Test
  void aRawDelayedRequestWarnsIfTheCallerMayNotLookAtItsQueue() {
    Pod pod = pod("a");
    MethodProxy proxy = rig.own(new MethodProxy(rig.uri()));
    proxy.rewrite(
        method ->
            method instanceof AMQP.Queue.Declare declare && declare.getQueue().equals(Lab.QUEUE)
                ? new AMQP.Queue.Declare.Builder().queue("amq.reserved").durable().build()
                : method);
    RpcRuntime caller = caller(options -> options.uri(proxy.uri()));

    caller.sendRequest(
        RpcRequest.of(Lab.QUEUE, "GET", "/v1/echo?text=x").withTimeout(LONG).after(SHORT));

    assertThat(caller.health().warnings())
        .singleElement()
        .asString()
        .contains("configure permission", Lab.QUEUE, "lost");
    eventually().untilAsserted(() -> assertThat(pod.runs()).containsExactly("x"));
  }

  /**
   * After a timeout, RabbitMQ 4.3 sends basic.cancel, and later revives the consumer. The proxy
   * sends that basic.cancel, while the real broker keeps the consumer, as if it had revived it.
   */
  @Test
  void aDrainedPodTakesNoCallsThroughAConsumerThatTheBrokerRevived() throws IOException {
    MethodProxy proxy = rig.own(new MethodProxy(rig.uri()));
    Pod drained =
        pod(
            "a",
            text -> text,
            options ->
                options.uri(proxy.uri()).quorumQueues(true).consumerTimeout(Duration.ofMinutes(7)));
    MethodProxy.Sent first = consumers(proxy).get(0);
    AMQP.Basic.Consume consume = (AMQP.Basic.Consume) first.method();
    first.answer(
        new AMQP.Basic.Cancel.Builder().consumerTag(consume.getConsumerTag()).nowait().build());
    eventually().until(() -> consumers(proxy).size() == 2);
    Pod other = pod("b");

    drained.server().drain();
    eventually().until(drained.server()::isDrained);
    LabClient lab = client().withTimeout(LONG);
    List<String> answers = many(40, i -> lab.work("x"));

    assertThat(drained.runs()).isEmpty();
    assertThat(other.runs()).isEqualTo(answers);
    assertThat(rig.peer().inspect(Lab.QUEUE).getConsumerCount()).isEqualTo(1);
    assertThat(consume.getArguments()).containsEntry("x-consumer-timeout", 420_000L);
  }

  @Test
  void aMessageWhoseHeadersOutgrewAFrameInTheBrokerIsSkippedAsUnreadable() {
    Logs logs = rig.own(new Logs());
    Pod pod = pod("a");
    Peer peer = rig.peer();
    peer.declare(
        "lab.dying",
        Map.of(
            "x-message-ttl",
            0,
            "x-dead-letter-exchange",
            "",
            "x-dead-letter-routing-key",
            Lab.QUEUE));
    String filling = "x".repeat(peer.channel().getConnection().getFrameMax() - 150);

    JsonNode reply = Peer.json(peer.send("lab.dying", work("x"), Map.of("h", filling)).next());

    assertThat(reply.at("/data/message").asString()).contains("frame_max");
    assertThat(client().withTimeout(LONG).work("after")).isEqualTo("after");
    assertThat(pod.runs()).containsExactly("after");
    assertThat(logs.lines()).noneMatch(line -> line.contains("No connection"));
  }

  private static RpcRequest delayedFor(String queue) {
    return RpcRequest.of(queue, "POST", "/v1/raw").withTimeout(LONG).after(SHORT);
  }

  private static List<MethodProxy.Sent> consumers(MethodProxy proxy) {
    return proxy.sent().stream()
        .filter(
            sent ->
                sent.method() instanceof AMQP.Basic.Consume consume
                    && consume.getQueue().equals(Lab.QUEUE))
        .toList();
  }
}
