package dev.podrpc.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import com.rabbitmq.client.Delivery;
import dev.podrpc.BreakerState;
import dev.podrpc.RpcRequest;
import dev.podrpc.RpcResponse;
import dev.podrpc.RpcRuntime;
import dev.podrpc.TargetUnavailableException;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.rig.Peer;
import dev.podrpc.rig.Rig;
import dev.podrpc.testing.BrokerLink;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class RoutingTest extends LabTest {
  @Test
  void sharedCallsSpreadOverPods() {
    Pod a = pod("a");
    Pod b = pod("b");
    LabClient lab = client();

    for (int i = 0; i < 20; i++) {
      assertThat(lab.work("call " + i)).isEqualTo("call " + i);
    }

    assertThat(a.runs()).isNotEmpty();
    assertThat(b.runs()).isNotEmpty().hasSize(20 - a.runs().size());
  }

  @Test
  void perPodCallsReachOnlyTheirPod() {
    Pod a = pod("10.0.0.1_uid");
    pod("00:11:22:33:44:55");

    assertThat(client().session("00:11:22:33:44:55", "hi")).isEqualTo("00:11:22:33:44:55:hi");
    assertThat(a.runs()).isEmpty();
  }

  @Test
  void aKilledPodIsKnownWithoutWaitingForATimeout() {
    BrokerLink link = rig.link();
    pod("a", text -> text, options -> options.uri(link.uri()));
    LabClient lab = new LabClient(pollingCaller());
    lab.withTimeout(LONG).ping("a");

    link.cut();
    eventually()
        .until(
            () ->
                catchThrowable(() -> lab.withTimeout(SHORT).ping("a"))
                    instanceof TargetUnavailableException);

    assertThatThrownBy(() -> lab.withTimeout(Duration.ofHours(1)).session("a", "hi"))
        .isInstanceOf(TargetUnavailableException.class)
        .hasMessage("Lab.session on lab.request.a: its queue does not exist");
  }

  @Test
  void aBadArgumentNamesItsCauseAndSendsNothing() {
    Peer.Requests requests = rig.peer().listen(Lab.QUEUE);
    RpcRuntime caller = caller();
    LabClient lab = new LabClient(caller);

    Map<String, Runnable> bad =
        Map.of(
            "the host id is blank", () -> lab.session(" ", "x"),
            "Lab.ping: the host id is null", () -> lab.ping(null),
            "is too long", () -> lab.session("é".repeat(122), "x"),
            "control character", () -> lab.session("a\nb", "x"),
            "Lab.item: bad path value {name}: it is null", () -> lab.item(null),
            "{name}: it is empty", () -> lab.item(""));
    bad.forEach(
        (cause, call) ->
            assertThatThrownBy(call::run)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageContaining(cause));
    CompletableFuture<String> marker = lab.echoLater("marker");

    assertThat(Peer.json(requests.next()).get("uri").asString())
        .isEqualTo("/v1/echo-later?text=marker");
    assertThat(caller.health().breakers())
        .containsExactly(Map.entry(Lab.QUEUE, BreakerState.CLOSED));
    assertThat(marker).isNotDone();
  }

  @Test
  void aRequestCarriesTheEnvelopeAndItsTimeLeft() {
    Peer peer = rig.peer();
    Peer.Requests requests = peer.listen(Lab.QUEUE);

    CompletableFuture<String> result = client().withTimeout(LONG).workLater("a<b é");
    Delivery request = requests.next();
    peer.reply(request, OK);

    assertThat(result.join()).isEqualTo("ok");
    assertThat(new String(request.getBody(), UTF_8))
        .matches(
            Pattern.quote(
                    "{\"uri\":\"/v1/work-later\",\"method\":\"POST\",\"publisher\":\"lab-caller\",\"data_type\":\"application/json\",\"data\":{\"text\":\"a<b é\"},\"request_id\":\"")
                + "[^\"]+\"}");
    long left = (Long) request.getProperties().getHeaders().get("podrpc-timeout-ms");
    long sentAt = (Long) request.getProperties().getHeaders().get("podrpc-sent-at-ms");
    assertThat(left).isBetween(1L, 30_001L);
    assertThat(Long.parseLong(request.getProperties().getExpiration()))
        .isEqualTo(Rig.isRabbitMq() ? left : sentAt + left);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{\"status_code\":404}",
        "{\"status_code\":500}",
        "{\"status_code\":200}",
        "{\"status_code\":200,\"data\":{\"host_id\":\"a\"}}",
        "junk"
      })
  void anyReplyToAPingMeansAlive(String reply) {
    rig.peer().answerAll(Lab.podQueue("a"), reply);
    LabClient lab = client();

    assertThatCode(() -> lab.ping("a")).doesNotThrowAnyException();
  }

  @Test
  void aPingThatAnotherPodAnswersFails() {
    rig.peer().answerAll(Lab.podQueue("a"), "{\"status_code\":200,\"data\":{\"host_id\":\"b\"}}");

    assertThatThrownBy(() -> client().ping("a"))
        .isInstanceOf(TargetUnavailableException.class)
        .hasMessageContaining("\"b\" answered");
  }

  @Test
  void aPingIsAnsweredWhileEveryHandlerIsBusy() {
    pod("a", gate::pass, options -> options.handlers(1));
    LabClient lab = client().withTimeout(LONG);
    CompletableFuture<String> busy = inBackground(() -> lab.session("a", "x"));
    gate.awaitArrivals(1);

    JsonNode pong = rig.peer().call(Lab.podQueue("a"), "{\"uri\":\"/v1/ping\",\"method\":\"GET\"}");

    assertThat(pong.at("/data/host_id").asString()).isEqualTo("a");
    assertThat(Instant.parse(pong.at("/data/timestamp").asString())).isAfter(Instant.EPOCH);
    assertThat(busy).isNotDone();
  }

  @Test
  void aValueThatReadsLikeAnotherContractsLiteralReachesItsOwnMethod() {
    RpcRuntime pod = rig.runtime("lab", options -> options.hostId("a"));
    rig.serve(
        pod, LabServer.bind(new LabService(text -> text)), RoutingTest_SiblingServer.bind(() -> 7));
    RpcRuntime caller = caller();

    assertThat(new LabClient(caller).item("count").name()).isEqualTo("count");
    assertThat(new RoutingTest_SiblingClient(caller).count()).isEqualTo(7);
  }

  @Test
  void aRawRequestReturnsAnyStatus() {
    pod("a");
    RpcRuntime caller = caller();
    RpcRequest work = RpcRequest.of(Lab.QUEUE, "POST", "/v1/work");

    assertThat(caller.sendRequest(work.withBody(Map.of("text", "hi"))))
        .isEqualTo(new RpcResponse(200, "application/json", "\"hi\""));
    assertThat(caller.sendRequest(work.withJson("{ \"text\": \"ho\" }")).data())
        .isEqualTo("\"ho\"");
    assertThat(caller.sendRequest(RpcRequest.of(Lab.QUEUE, "GET", "/nowhere")).statusCode())
        .isEqualTo(404);
    assertThatThrownBy(() -> caller.sendRequest(work.withJson("{} {}")))
        .isInstanceOf(IllegalArgumentException.class);
  }

  @RpcService(queue = Lab.QUEUE)
  interface Sibling {
    @Rpc("GET /v1/items/count")
    int count();
  }
}
