package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import dev.podrpc.BreakerState;
import dev.podrpc.CircuitOpenException;
import dev.podrpc.RpcException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcTimeoutException;
import dev.podrpc.rig.Peer;
import dev.podrpc.testing.BrokerLink;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Which timeouts count against a target. All breakers have the default policy. */
@Tag("broker-neutral")
class BlameTest extends LabTest {
  @Test
  void timeoutsDoNotCountIfALaterCallWasAnswered() {
    Peer peer = rig.peer();
    Peer.Requests requests = peer.listen(Lab.QUEUE);
    LabClient lab = client();
    List<CompletableFuture<String>> lost = many(16, i -> lab.workLater("lost"));
    CompletableFuture<String> later = lab.withTimeout(LONG).workLater("later");
    many(16, i -> requests.next());

    peer.reply(requests.next(), OK);

    assertThat(later.join()).isEqualTo("ok");
    assertThat(lost).allMatch(call -> failureOf(call) instanceof RpcTimeoutException);
    assertThat(openings()).isZero();
  }

  @Test
  void aTargetThatStopsAnsweringOpensAfterFiveTimeoutsForThirtySeconds() {
    Pod pod = pod("a");
    LabClient lab = client();
    many(50, i -> lab.work("quick"));
    pod.server().close();

    timesOutUntilOpen(() -> lab.withTimeout(Duration.ofMillis(300)).work("x"));

    assertThat(catchThrowableOfType(CircuitOpenException.class, () -> lab.work("x")).retryAfter())
        .isEqualTo(COOLDOWN);
  }

  @Test
  void aDeadMethodThatIsCalledFromHandlersWithLittleTimeLeftOpens() {
    rig.peer().declare(Lab.podQueue("dead"));
    RpcRuntime inner = caller();
    List<Throwable> failures = new CopyOnWriteArrayList<>();
    pod(
        "a",
        text ->
            "" + failures.add(catchThrowable(() -> new LabClient(inner).session("dead", text))));
    Peer peer = rig.peer();

    Map<String, Object> hasty = Map.of("podrpc-timeout-ms", 250);
    eventually()
        .until(() -> peer.send(Lab.QUEUE, work("x"), hasty).next() != null && openings() > 0);

    assertThat(failures)
        .filteredOn(RpcTimeoutException.class::isInstance)
        .hasSizeGreaterThanOrEqualTo(5)
        .allMatch(failure -> failure.getMessage().contains("all that the handler had left"));
    assertThat(state(inner, Lab.podQueue("dead"))).isEqualTo(BreakerState.OPEN);
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void timeoutsFarBelowWhatTheMethodTakesLeaveTheBreakerClosed(boolean methodHasSucceeded) {
    pod(
        "a",
        text ->
            text.equals("hold") ? gate.pass(text) : taking(Duration.ofMillis(1500)).apply(text));
    LabClient lab = client();
    assertThat(methodHasSucceeded ? lab.work("x") : lab.echo("x")).isEqualTo("x");

    LabClient hasty = lab.withTimeout(Duration.ofMillis(700));
    assertThat(many(8, i -> inBackground(() -> hasty.work("hold"))))
        .allMatch(call -> failureOf(call) instanceof RpcTimeoutException);
    gate.close();

    eventually().until(() -> count("podrpc.client.stray.replies") == 8);
    assertThat(openings()).isZero();
  }

  @Test
  void timeoutsThatWereTooShortStillCountIfTheReplyNeverComes() {
    Pod pod = pod("a", taking(Duration.ofMillis(200)));
    RpcRuntime caller = caller();
    LabClient lab = new LabClient(caller);
    lab.work("x");
    pod.server().close();

    // It makes more than five, since a stall of this process would excuse one.
    for (int i = 0; i < 7; i++) {
      assertThatThrownBy(() -> lab.withTimeout(Duration.ofMillis(40)).work("x"))
          .isInstanceOf(RpcException.class);
    }

    eventually().until(() -> state(caller, Lab.QUEUE) == BreakerState.OPEN);
  }

  @Test
  void aLateSuccessEndsTheCooldownThatAFirstFewShortTimeoutsCaused() {
    pod("a");
    RpcRuntime caller = caller();
    LabClient lab = new LabClient(caller);
    timesOutUntilOpen(() -> lab.withTimeout(SHORT).work("hold"));
    assertThat(state(caller, Lab.QUEUE)).isEqualTo(BreakerState.OPEN);

    gate.close();

    eventually().until(() -> state(caller, Lab.QUEUE) == BreakerState.HALF_OPEN);
    assertThat(lab.work("probe")).isEqualTo("probe");
  }

  @Test
  void aSaturatedPodAnswersPings() {
    pod("a", gate::pass);
    LabClient lab = client();
    List<CompletableFuture<String>> calls =
        many(500, i -> lab.withTimeout(LONG).sessionLater("a", "x"));
    gate.awaitArrivals(64);

    assertThatCode(() -> IntStream.range(0, 6).forEach(i -> lab.withTimeout(LONG).ping("a")))
        .doesNotThrowAnyException();

    assertThat(gate.arrived()).isEqualTo(64);
    gate.close();
    assertThat(calls.stream().map(CompletableFuture::join)).containsOnly("a:x");
  }

  @Test
  void aTargetIsNotBlamedForTheCallersStalledLink() {
    pod("a");
    BrokerLink link = rig.link();
    LabClient lab = new LabClient(caller(options -> options.uri(link.uri())));
    lab.work("x");
    link.stall();

    assertThat(many(10, i -> lab.workLater("x")))
        .allMatch(call -> failureOf(call) instanceof RpcTimeoutException);

    link.restore();
    assertThat(openings()).isZero();
    assertThat(lab.work("after")).isEqualTo("after");
  }

  @Test
  @EnabledIf(ON_RABBITMQ)
  void aTargetIsNotBlamedWhileLargeRepliesFillTheCallersLink() {
    pod("big", text -> "x".repeat(10_000_000));
    Peer peer = rig.peer();
    Peer.Requests requests = peer.listen(Lab.podQueue("healthy"));
    BrokerLink link = rig.link();
    LabClient lab = new LabClient(caller(options -> options.uri(link.uri())));
    link.throttle(12_500_000);
    List<CompletableFuture<String>> big =
        many(8, i -> lab.withTimeout(LONG).sessionLater("big", "x"));
    List<CompletableFuture<String>> small = many(10, i -> lab.sessionLater("healthy", "x"));
    big.get(0).join();

    for (int i = 0; i < small.size(); i++) {
      peer.reply(requests.next(), OK);
    }

    assertThat(small).allMatch(call -> failureOf(call) instanceof RpcTimeoutException);
    assertThat(openings()).isZero();
  }
}
