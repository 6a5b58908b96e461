package dev.podrpc.system;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.podrpc.RpcException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.RpcTimeoutException;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.rig.WireTap;
import dev.podrpc.testing.BrokerLink;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

/** What an error says about where and why it happened. */
class DiagnosisTest extends LabTest {
  @RpcService(queue = "ticks.request")
  interface Ticks {
    Stream<Integer> ticks();
  }

  @Test
  void anErrorNamesItsPodAndHowLongTheRequestWaited() {
    pod("slow", text -> refuse(gate.holdSome(text)), options -> options.handlers(1));
    LabClient lab = client().withTimeout(LONG);
    CompletableFuture<String> first = lab.workLater("hold");
    gate.awaitArrivals(1);
    CompletableFuture<String> second = lab.workLater("x");
    eventually().during(Duration.ofMillis(500)).until(() -> !second.isDone());
    gate.close();

    RpcException ran = (RpcException) failureOf(first);
    RpcException waited = (RpcException) failureOf(second);
    assertThat(waited.pod()).contains("slow");
    assertThat(waited.waited().orElseThrow()).isGreaterThan(ran.waited().orElseThrow());
    assertThat(waited)
        .hasMessage(
            "Lab.workLater on lab.request: 409 NO: x (pod slow, where the request waited %d ms)",
            waited.waited().orElseThrow().toMillis());
  }

  @Test
  void repliesThatShareAMessageNameTheirPodToo() {
    pod("a", text -> text.equals("ok") ? text : refuse(text));
    LabClient lab = client().withTimeout(LONG);
    many(20, i -> lab.echo("ok"));

    assertThat(many(200, i -> lab.echoLater("x")))
        .allSatisfy(call -> assertThat(((RpcException) failureOf(call)).pod()).contains("a"));
  }

  @Test
  void theErrorThatEndsAStreamNamesItsPod() {
    RpcRuntime pod = rig.runtime("ticks", options -> options.hostId("a"));
    rig.serve(
        pod,
        DiagnosisTest_TicksServer.bind(
            () -> Stream.of(1, 2).map(i -> i == 1 ? i : refuse("").length())));

    try (Stream<Integer> ticks = new DiagnosisTest_TicksClient(caller()).ticks()) {
      assertThat(catchThrowableOfType(RpcStatusException.class, ticks::toList).pod()).contains("a");
    }
  }

  @Test
  void aPodThatDoesNotNameItselfIsNotNamed() {
    rig.peer().answerAll(Lab.QUEUE, "{\"status_code\":404}");

    RpcException error = catchThrowableOfType(RpcException.class, () -> client().work("x"));

    assertThat(error).hasMessage("Lab.work on lab.request: 404 NOT_FOUND");
    assertThat(error.pod()).isEmpty();
    assertThat(error.waited()).isEmpty();
  }

  @Test
  void aTimeoutSaysThatTheQueueHadNoConsumer() {
    rig.peer().declare(Lab.QUEUE);

    assertThatThrownBy(() -> client().work("x"))
        .isInstanceOf(RpcTimeoutException.class)
        .hasMessageEndingWith("no reply within 3000 ms; the queue had no consumer");
  }

  @Test
  @EnabledIf(ON_RABBITMQ)
  void aTimeoutTellsABacklogFromASlowPod() throws IOException {
    rig.peer().listenWithAcks(Lab.QUEUE, 1);
    LabClient lab = client();

    assertThatThrownBy(() -> lab.work("x"))
        .hasMessageEndingWith(
            "the queue had a consumer and no backlog, so a pod was slow or was lost");

    List<CompletableFuture<String>> calls = many(3, i -> lab.workLater("x"));
    assertThat(failureOf(calls.get(0)))
        .hasMessageEndingWith("the queue had a backlog (waiting: 3, consumers: 1)");
  }

  @Test
  void aFloodOfTimeoutsAsksTheBrokerAtMostOnceASecond() throws IOException {
    rig.peer().declare(Lab.QUEUE);
    WireTap tap = rig.own(new WireTap(rig.uri()));
    LabClient lab = new LabClient(caller(options -> options.uri(tap.uri())));
    long start = System.nanoTime();

    List<CompletableFuture<String>> calls = many(200, i -> lab.workLater("x"));

    assertThat(calls).allMatch(call -> failureOf(call) instanceof RpcTimeoutException);
    assertThat(tap.declarationsOf(Lab.QUEUE))
        .isBetween(1L, NANOSECONDS.toSeconds(System.nanoTime() - start));
  }

  @Test
  void aTimeoutClaimsNothingOfABrokerThatIsBehind() {
    rig.peer().declare(Lab.QUEUE);
    BrokerLink link = rig.link();
    LabClient lab = new LabClient(caller(options -> options.uri(link.uri())));
    link.stall();

    assertThatThrownBy(() -> lab.work("x")).hasMessageEndingWith("no reply within 3000 ms");
  }

  private static String refuse(String text) {
    throw new RpcStatusException(409, "NO", text);
  }
}
