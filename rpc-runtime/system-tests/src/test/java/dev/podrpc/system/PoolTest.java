package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.podrpc.BreakerPolicy;
import dev.podrpc.CircuitOpenException;
import dev.podrpc.RpcServer;
import dev.podrpc.RpcStatusException;
import dev.podrpc.TargetUnavailableException;
import dev.podrpc.rig.Rig;
import dev.podrpc.testing.BrokerLink;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** Calls that go to any pod of a pool. */
class PoolTest extends RoomFixture {
  @Test
  void aPoolsCallsAreSharedByItsPodsAlone() {
    RoomService a = rooms("a");
    RoomService b = rooms("b");
    rooms("c").pools.join("other/ model.#");
    RoomsClient client = roomsClient();
    a.pools.join("whisper");
    b.pools.join("whisper");

    assertThat(many(20, i -> client.score("whisper", "x"))).isSubsetOf("a", "b");
    assertThat(client.score("other/ model.#", "x")).isEqualTo("c");
    a.pools.leave("whisper");
    assertThat(many(10, i -> client.score("whisper", "x"))).containsOnly("b");
    b.pools.leave("whisper");
    a.pools.join("whisper");
    assertThat(many(10, i -> client.score("whisper", "x"))).containsOnly("a");
  }

  @Test
  void anEmptyPoolFailsAtOnceOrUsesAnyPodAndCanBeCalledOnceAPodHasJoined() {
    RoomService a = rooms("a");
    RoomsClient client = roomsClient().withTimeout(LONG);

    fails(10, TargetUnavailableException.class, () -> client.score("whisper", "x"));
    assertThat(client.load("whisper")).isEqualTo("a");
    assertThat(client.score("whisper", "x")).isEqualTo("a");
    a.pools.leave("whisper");

    assertThatThrownBy(() -> client.score("whisper", "x"))
        .hasMessageContaining("no pod is in the pool \"whisper\"");
    assertThat(openings()).isZero();
  }

  @Test
  void eachPoolHasABreakerOfItsOwn() {
    RoomService a = rooms("a");
    a.pools.join("broken");
    a.pools.join("sound");
    RoomsClient client =
        new RoomsClient(
            caller(
                options ->
                    options.breaker(
                        BreakerPolicy.builder().failOnStatus(status -> status >= 500).build())));

    fails(5, RpcStatusException.class, () -> client.score("broken", "fail"));

    fails(1, CircuitOpenException.class, () -> client.score("broken", "x"));
    assertThat(client.score("sound", "x")).isEqualTo("a");
    assertThat(client.load("new")).isEqualTo("a");
  }

  @Test
  void theLastPodToLeaveLeavesNoCallerWaiting() {
    RoomService a = rooms("a", options -> options.handlers(2));
    a.pools.join("whisper");
    RoomsClient client = roomsClient().withTimeout(LONG.multipliedBy(2));
    List<CompletableFuture<String>> calls = many(30, i -> client.scoreLater("whisper", "hold"));
    gate.awaitArrivals(2);

    CompletableFuture<Void> leaving =
        CompletableFuture.runAsync(() -> a.pools.leave("whisper"), NEW_THREAD);
    eventually().until(() -> a.pools.joined().isEmpty());
    gate.close();
    leaving.join();

    eventually().until(() -> calls.stream().allMatch(Future::isDone));
    assertThat(calls)
        .filteredOn(CompletableFuture::isCompletedExceptionally)
        .hasSize(28)
        .allSatisfy(
            call -> assertThat(failureOf(call)).isInstanceOf(TargetUnavailableException.class));
    assertThat(a.runs).hasSize(2);
  }

  @Test
  void lastPodsThatLeaveTogetherLeaveNoCallerWaiting() {
    assumeTrue(Rig.isRabbitMq(), "the embedded broker can only count consumers");
    List<RoomService> pods = many(3, i -> rooms("pod" + i, o -> o.handlers(1).prefetch(1)));
    pods.forEach(pod -> pod.pools.join("whisper"));
    RoomsClient client = roomsClient().withTimeout(LONG.multipliedBy(4));
    List<CompletableFuture<String>> calls = many(30, i -> client.scoreLater("whisper", "hold"));
    gate.awaitArrivals(3);

    List<CompletableFuture<Void>> leaving =
        many(
            3,
            i -> CompletableFuture.runAsync(() -> pods.get(i).pools.leave("whisper"), NEW_THREAD));
    eventually().until(() -> pods.stream().allMatch(pod -> pod.pools.joined().isEmpty()));
    gate.close();
    leaving.forEach(CompletableFuture::join);

    eventually().until(() -> calls.stream().allMatch(Future::isDone));
    assertThat(calls)
        .filteredOn(CompletableFuture::isCompletedExceptionally)
        .hasSize(27)
        .allSatisfy(
            call -> assertThat(failureOf(call)).isInstanceOf(TargetUnavailableException.class));
  }

  /** The calls are idempotent, since a quorum queue can redeliver one as a pod leaves. */
  @Test
  void noCallIsLostWhilePodsJoinAndLeave() {
    assumeTrue(Rig.isRabbitMq(), "the embedded broker can only count consumers");
    List<RoomService> pods = many(2, i -> rooms("pod" + i));
    RoomsClient client = roomsClient();
    CompletableFuture<?> churn =
        CompletableFuture.allOf(
            pods.stream()
                .map(
                    pod ->
                        CompletableFuture.runAsync(
                            () -> {
                              for (int i = 0; i < 12; i++) {
                                pod.pools.join("whisper");
                                assertThat(client.rate("whisper")).startsWith("pod");
                                pod.pools.leave("whisper");
                              }
                            },
                            NEW_THREAD))
                .toArray(CompletableFuture[]::new));

    while (!churn.isDone()) {
      assertThat(catchThrowable(() -> client.rate("whisper")))
          .matches(thrown -> thrown == null || thrown instanceof TargetUnavailableException);
    }
    churn.join();
  }

  @Test
  void requestsThatHaveNotStartedOutlastThePoolsLastPod() {
    assumeTrue(Rig.isRabbitMq(), "the embedded broker can only count consumers");
    BrokerLink link = rig.link();
    rooms("a", options -> options.handlers(1).prefetch(1).uri(link.uri())).pools.join("whisper");
    RoomService b = rooms("b");
    RoomsClient client = new RoomsClient(pollingCaller()).withTimeout(LONG.multipliedBy(2));
    CompletableFuture<String> unused = client.scoreLater("whisper", "hold");
    gate.awaitArrivals(1);
    List<CompletableFuture<String>> waiting = many(5, i -> client.scoreLater("whisper", "x"));
    b.pools.join("other");
    assertThat(client.score("other", "x")).isEqualTo("b"); // The broker has the five calls by now.

    link.cut();
    eventually()
        .untilAsserted(
            () ->
                assertThatThrownBy(
                        () -> client.withTimeout(Duration.ofMillis(200)).score("whisper", "x"))
                    .isInstanceOf(TargetUnavailableException.class));
    b.pools.join("whisper");

    assertThat(waiting).map(CompletableFuture::join).containsOnly("b");
  }

  @Test
  void aPodThatRecoversWhileItIsLeavingIsInItsPoolAgain() {
    AtomicBoolean healthy = new AtomicBoolean(true);
    RoomService a =
        rooms(
            "a", options -> options.handlers(1).prefetch(1).healthInterval(Duration.ofMillis(50)));
    a.runtime.addHealthCheck("model", healthy::get);
    eventually().until(() -> a.runtime.health().ready());
    a.pools.join("whisper");
    RoomsClient client = roomsClient().withTimeout(LONG);
    // The backlog keeps the pod from finishing its leaving.
    for (int i = 0; i < 3; i++) {
      client.after(Duration.ZERO).score("whisper", "hold");
    }
    gate.awaitArrivals(1);

    healthy.set(false);
    eventually()
        .untilAsserted(
            () ->
                assertThatThrownBy(() -> client.after(Duration.ZERO).score("whisper", "x"))
                    .isInstanceOf(TargetUnavailableException.class));
    healthy.set(true);
    eventually().until(() -> a.runtime.health().ready());
    gate.close();

    eventually()
        .ignoreException(TargetUnavailableException.class)
        .until(() -> client.score("whisper", "x").equals("a"));
    assertThat(a.runs).filteredOn("hold"::equals).hasSize(3);
  }

  @Test
  void poolsShareThePodsHandlersAndComeBackWithItsConnection() {
    BrokerLink link = rig.link();
    RoomService a = rooms("a", options -> options.handlers(2).uri(link.uri()).maxPools(20));
    RoomsClient client = roomsClient().withTimeout(LONG);
    Set<Thread> threads = threadsOfConnections();
    List<String> pools = many(20, i -> "model" + i);

    pools.forEach(a.pools::join);

    assertThat(threadsOfConnections()).isSubsetOf(threads);
    assertThatThrownBy(() -> a.pools.join("more")).hasMessageContaining("maxPools");
    List<CompletableFuture<String>> calls =
        pools.stream().map(pool -> client.scoreLater(pool, "hold")).toList();
    gate.awaitArrivals(2);
    eventually().during(Duration.ofMillis(300)).until(() -> gate.arrived() == 2);
    gate.close();
    assertThat(calls).map(CompletableFuture::join).containsOnly("a");

    link.cut();
    eventually().until(() -> !a.runtime.health().ready());
    link.restore();
    eventually().until(() -> a.runtime.health().ready());
    for (String pool : pools) {
      eventually()
          .ignoreException(TargetUnavailableException.class)
          .until(() -> client.score(pool, "x").equals("a"));
    }
  }

  @Test
  void aPoolThatWasJoinedBeforeServingIsServedUntilThePodDrains() {
    RoomService a =
        new RoomService(rig.runtime("rooms", options -> options.hostId("a")), text -> text);
    a.pools.join("whisper");
    RpcServer server = rig.serve(a.runtime, RoomsServer.bind(a));
    RoomsClient client = roomsClient();

    assertThat(client.score("whisper", "x")).isEqualTo("a");
    server.drain();
    fails(1, TargetUnavailableException.class, () -> client.score("whisper", "x"));
  }

  /** Each connection has threads of its own. Those of pools come and go with the load. */
  private static Set<Thread> threadsOfConnections() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().matches("podrpc-(connection|writer|amqp)-.*"))
        .collect(Collectors.toSet());
  }
}
