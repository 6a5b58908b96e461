package dev.podrpc.system;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Delivery;
import dev.podrpc.BreakerPolicy;
import dev.podrpc.BreakerState;
import dev.podrpc.BrokerUnavailableException;
import dev.podrpc.Internals;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcServer;
import dev.podrpc.RpcStatusException;
import dev.podrpc.RpcTimeoutException;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.generated.Binding;
import dev.podrpc.rig.Peer;
import dev.podrpc.testing.BrokerLink;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.PropertyNamingStrategies;

class ServingTest extends LabTest {
  private static final String WORK =
      "{\"uri\":\"/v1/work\",\"method\":\"POST\",\"data\":{\"text\":\"%s\"}}";

  @Test
  void oneWorkerAnswersJunkPromptlyAndRequeuesNothing() {
    Pod pod =
        pod(
            "a",
            text -> {
              if (text.equals("throw")) {
                throw new StackOverflowError("a secret");
              }
              return text;
            },
            options -> options.handlers(1));
    Peer go = rig.peer();

    JsonNode unknown = go.call(Lab.QUEUE, "{\"uri\":\"/v1/nowhere\",\"method\":\"GET\"}");
    JsonNode broken = go.call(Lab.QUEUE, "{\"uri\":");
    JsonNode thrown = go.call(Lab.QUEUE, WORK.formatted("throw"));
    JsonNode good = go.call(Lab.QUEUE, WORK.formatted("good"));
    pod.server().close();

    assertThat(
            Stream.of(unknown, broken, thrown, good).map(reply -> reply.get("status_code").asInt()))
        .containsExactly(404, 400, 500, 200);
    assertThat(thrown.toString()).contains("voipbin_error", "INTERNAL").doesNotContain("secret");
    assertThat(pod.runs()).containsExactly("throw", "good");
    assertThat(go.inspect(Lab.QUEUE).getMessageCount()).isZero();
  }

  @Test
  void badInputIsA400ThatNamesTheField() {
    pod("a");

    JsonNode reply =
        rig.peer()
            .call(
                Lab.QUEUE, "{\"uri\":\"/v1/items\",\"method\":\"POST\",\"data\":{\"count\":1.5}}");

    assertThat(reply.get("status_code").asInt()).isEqualTo(400);
    assertThat(reply.at("/data/message").asString())
        .isEqualTo("field \"count\": 1.5 does not fit in int");
  }

  @Test
  void aHandlersErrorArrivesAsThrownAlsoThroughAFuture() {
    pod(
        "a",
        text -> {
          throw new RpcStatusException(
              409,
              "FAILED_PRECONDITION",
              "NOT_STARTED",
              "Start it first.",
              List.of(Map.of("id", 7)));
        });
    LabClient lab = client();

    for (Throwable thrown :
        List.of(catchThrowable(() -> lab.work("x")), failureOf(lab.workLater("x")))) {
      RpcStatusException error = (RpcStatusException) thrown;
      assertThat(
              List.of(
                  error.statusCode(),
                  error.status(),
                  error.reason(),
                  error.domain(),
                  error.statusMessage(),
                  error.details()))
          .isEqualTo(
              List.of(
                  409,
                  "FAILED_PRECONDITION",
                  "NOT_STARTED",
                  "lab",
                  "Start it first.",
                  List.of(Map.of("id", 7))));
      assertThat(error)
          .hasMessageContaining(" on lab.request: 409 NOT_STARTED: Start it first. (pod ");
    }
  }

  @Test
  void aNestedCallsErrorIsNotPassedOffAsTheHandlersOwn() {
    rig.peer().answerAll(Lab.podQueue("inner"), "{\"status_code\":404}");
    LabClient lab = client();
    pod("a", text -> lab.session("inner", text));

    assertThat(catchThrowableOfType(RpcStatusException.class, () -> lab.work("x")).statusCode())
        .isEqualTo(500);
  }

  @Test
  void handlersAreBoundedAndTheBacklogStaysInTheBroker() {
    Pod pod = pod("a", gate::pass, options -> options.handlers(4));
    LabClient lab = client().withTimeout(LONG);
    Peer peer = rig.peer();

    List<CompletableFuture<String>> calls = many(50, i -> lab.workLater("call " + i));
    gate.awaitArrivals(4);

    // Qpid counts the unacknowledged messages too.
    eventually()
        .until(
            () ->
                Internals.queuesInUse(pod.runtime()).stream()
                        .filter(queue -> !queue.startsWith(Lab.podQueue("a")))
                        .mapToInt(queue -> peer.inspect(queue).getMessageCount())
                        .sum()
                    >= 38);
    assertThat(gate.arrived()).isEqualTo(4);
    gate.close();
    assertThat(calls.stream().map(CompletableFuture::join)).isEqualTo(many(50, i -> "call " + i));
  }

  @Test
  void aRequestWhoseTimeRanOutIsNotStarted() {
    Pod pod = pod("a", gate::holdSome, options -> options.handlers(1));
    LabClient lab = client();
    CompletableFuture<String> held = lab.withTimeout(LONG).workLater("hold");
    gate.awaitArrivals(1);

    Peer go = rig.peer();
    for (int i = 0; i < 3; i++) {
      var reply =
          Peer.json(go.send(Lab.QUEUE, work("late"), Map.of("podrpc-timeout-ms", 100)).next());
      assertThat(reply.at("/data/reason").asString()).isIn("OVERLOADED", "REQUEST_EXPIRED");
    }
    eventually().until(() -> count("podrpc.server.refusals") == 3);
    gate.close();

    assertThat(held.join()).isEqualTo("hold");
    assertThat(lab.work("next")).isEqualTo("next");
    assertThat(pod.runs()).containsExactly("hold", "next");
  }

  @Test
  void nestedCallsInheritTheDeadlineAndTheRequestId() {
    Peer peer = rig.peer();
    Peer.Requests inner = peer.listen(Lab.podQueue("inner"));
    LabClient lab = client().withTimeout(Duration.ofHours(1));
    AtomicReference<String> logged = new AtomicReference<>();
    pod(
        "a",
        text -> {
          logged.set(MDC.get("request_id"));
          return lab.session("inner", text);
        });

    peer.send(
        Lab.QUEUE,
        "{\"uri\":\"/v1/work\",\"method\":\"POST\",\"request_id\":\"r\\n1\"}".getBytes(UTF_8),
        Map.of("podrpc-timeout-ms", 20_000));
    Delivery nested = inner.next();
    peer.reply(nested, OK);

    assertThat(Peer.json(nested).get("request_id").asString()).isEqualTo("r\n1");
    assertThat((Long) nested.getProperties().getHeaders().get("podrpc-timeout-ms"))
        .isBetween(1L, 20_001L);
    assertThat(logged).hasValue("r?1");
  }

  @Test
  void aPodsCrashRunsAnIdempotentCallAgainAndNoOther() {
    BrokerLink link = rig.link();
    pod("doomed", gate::pass, options -> options.uri(link.uri()));
    RpcRuntime caller =
        caller(
            options ->
                options.breaker(
                    BreakerPolicy.builder()
                        .consecutiveFailures(1)
                        .failOnStatus(status -> true)
                        .build()));
    LabClient lab = new LabClient(caller).withTimeout(LONG);
    CompletableFuture<String> idempotent = lab.echoLater("again");
    CompletableFuture<String> other = lab.workLater("once");
    gate.awaitArrivals(2);
    Pod survivor = pod("survivor", text -> text);

    link.cut();

    assertThat(idempotent.join()).isEqualTo("again");
    assertThat(failureOf(other)).hasMessageContaining("503 OUTCOME_UNKNOWN");
    assertThat(survivor.runs()).containsExactly("again");
    assertThat(state(caller, Lab.QUEUE)).isEqualTo(BreakerState.CLOSED);
  }

  @Test
  void aQuickRequestsAckDoesNotAckASlowerOneBeforeIt() {
    BrokerLink link = rig.link();
    pod("doomed", gate::holdSome, options -> options.uri(link.uri()));
    LabClient lab = client().withTimeout(LONG);
    CompletableFuture<String> slow = lab.echoLater("hold");
    gate.awaitArrivals(1);
    many(200, i -> lab.echo("quick"));
    pod("survivor", text -> "second run");

    link.cut();

    assertThat(slow.join()).isEqualTo("second run");
  }

  @Test
  void aRedeliveredRequestWithNoReplyAddressIsDroppedAndCounted() {
    BrokerLink link = rig.link();
    pod("doomed", gate::pass, options -> options.uri(link.uri()));
    rig.peer()
        .publish(Lab.QUEUE, new AMQP.BasicProperties(), WORK.formatted("once").getBytes(UTF_8));
    gate.awaitArrivals(1);
    Pod survivor = pod("survivor", text -> text);

    link.cut();

    eventually().until(() -> count("podrpc.server.refusals", "reason", "OUTCOME_UNKNOWN") == 1);
    assertThat(survivor.runs()).isEmpty();
  }

  @Test
  void aStuckPodWhoseHealthFlapsLeavesTheBacklogInTheBroker() {
    AtomicBoolean well = new AtomicBoolean(true);
    Pod pod =
        pod("a", gate::pass, options -> options.handlers(1).healthInterval(Duration.ofMillis(10)));
    pod.runtime().addHealthCheck("flapping", well::get);
    Peer go = rig.peer();
    IntStream.range(0, 20)
        .forEach(
            i ->
                go.publish(
                    Lab.QUEUE, new AMQP.BasicProperties(), WORK.formatted(i).getBytes(UTF_8)));
    gate.awaitArrivals(1);

    for (int flap = 0; flap < 6; flap++) {
      well.set(false);
      eventually()
          .until(
              () ->
                  !pod.runtime().health().checks().get("flapping")
                      && !pod.runtime().health().consumers().get(Lab.QUEUE));
      well.set(true);
      eventually().until(() -> pod.runtime().health().checks().get("flapping"));
    }
    gate.close();

    eventually().until(() -> pod.runs().size() == 20);
    assertThat(count("podrpc.server.refusals")).isZero();
  }

  @Test
  void aFutureThatNeverCompletesGivesItsPlaceUpAtItsDeadline() {
    rig.serve(
        rig.runtime("lab", options -> options.prefetch(1)),
        ServingTest_PromisingServer.bind(
            keep -> keep ? CompletableFuture.completedFuture(1) : new CompletableFuture<>()));
    ServingTest_PromisingClient client = new ServingTest_PromisingClient(caller());

    assertThat(failureOf(client.withTimeout(Duration.ofMillis(300)).promise(false)))
        .isInstanceOf(RpcTimeoutException.class);

    assertThat(client.promise(true).join()).isEqualTo(1);
  }

  @Test
  void servingRefusesWhatCouldNotWork() {
    Binding lab = LabServer.bind(new LabService(text -> text));
    RpcRuntime pod = rig.runtime("lab", options -> options.hostId("a"));

    assertThatThrownBy(() -> rig.runtime("nameless").serve(lab))
        .hasMessageContainingAll("hostId(...)", "POD_IP");
    assertThatThrownBy(() -> pod.serve(lab, ServingTest_RivalServer.bind(id -> {})))
        .hasMessageStartingWith(
            "Lab.item and Rival.get both claim GET /v1/items/{id} on the queue lab.request");
    RpcServer first = rig.serve(pod, lab);
    assertThatThrownBy(() -> pod.serve(ServingTest_RivalServer.bind(id -> {})))
        .hasMessageContaining("serves the queue lab.request already");

    first.close();
    rig.serve(pod, lab);
    assertThat(client().session("a", "again")).isEqualTo("a:again");
  }

  @Test
  void aSecondLivePodWithTheSameHostIdIsToldSoAndTakesNoWork() {
    pod("a");

    assertThatThrownBy(
            () -> pod("a", text -> text, options -> options.startTimeout(Duration.ofSeconds(3))))
        .isInstanceOf(BrokerUnavailableException.class)
        .hasMessageContainingAll("lab.request.a", "same host id");
    assertThat(client().session("a", "still")).isEqualTo("a:still");
  }

  @Test
  void theUsersMapperSettingsHoldOnBothSides() {
    UnaryOperator<RpcRuntime.Builder> shouting =
        options ->
            options.json(
                json -> json.propertyNamingStrategy(PropertyNamingStrategies.UPPER_SNAKE_CASE));
    pod("a", text -> text, shouting);

    assertThat(
            rig.peer()
                .call(Lab.QUEUE, "{\"uri\":\"/v1/items/x\",\"method\":\"GET\"}")
                .at("/data/NAME")
                .asString())
        .isEqualTo("x");
    assertThat(new LabClient(caller(shouting)).item("x").name()).isEqualTo("x");
  }

  @RpcService(queue = Lab.QUEUE)
  interface Promising {
    CompletableFuture<Integer> promise(boolean keep);
  }

  @RpcService(queue = Lab.QUEUE)
  interface Rival {
    @Rpc("GET /v1/items/{id}")
    void get(UUID id);
  }
}
