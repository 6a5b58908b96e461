package dev.podrpc.kubernetes;

import static dev.podrpc.BreakerState.CLOSED;
import static dev.podrpc.BreakerState.HALF_OPEN;
import static dev.podrpc.BreakerState.OPEN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.CircuitOpenException;
import dev.podrpc.RpcRequest;
import dev.podrpc.RpcTarget;
import io.fabric8.kubernetes.api.model.Pod;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a watch does, on any API server. */
abstract class WatchBehaviours extends WatchFixture {
  @Test
  void theSharedQueueIsOpenWhileNoPodIsReadyAndHalfOpenOnceOneIs() {
    new Pods(admin(), "other-" + pods.app()).ready("a", "10.0.0.9");
    synced(watch());
    assertThatThrownBy(() -> runtime.sendRequest(RpcRequest.of("pipecat", "GET", "/v1/calls")))
        .isInstanceOf(CircuitOpenException.class)
        .hasMessageContaining("none of the pods {app=" + pods.app() + "} in voip is ready");

    pods.ready("a", "10.0.0.1");
    awaitState(SHARED, HALF_OPEN);
  }

  @Test
  void oneReadyPodKeepsTheSharedQueueClosed() {
    pods.pending("a");
    pods.ready("b", "10.0.0.2");
    pods.ready("c", "10.0.0.3");
    synced(watch());
    pods.delete("b");
    awaitEarlierEvents();
    assertThat(stateOf(SHARED)).isEqualTo(CLOSED);
  }

  @Test
  void anUnreadyPodKeepsItsOwnTraffic() {
    Pod pod = pods.ready("a", "10.0.0.1");
    synced(watch());
    pods.report("a", "Running", "10.0.0.1", false);
    awaitState(SHARED, OPEN);
    assertThat(stateOf(queueOf(pod))).isEqualTo(CLOSED);
  }

  @Test
  void aTerminatingPodIsNotReadyAndKeepsItsOwnTrafficUntilItIsGone() {
    Pod pod = pods.ready("a", "10.0.0.1");
    synced(watch());
    pods.terminate("a");
    awaitState(SHARED, OPEN);
    assertThat(stateOf(queueOf(pod))).isEqualTo(CLOSED);

    pods.finishTerminating("a");
    awaitState(queueOf(pod), OPEN);
  }

  @ParameterizedTest
  @ValueSource(strings = {"Failed", "Succeeded"})
  void aPodInATerminalPhaseIsGoneEvenIfItsAddressIsCleared(String phase) {
    Pod pod = pods.ready("a", "10.0.0.1");
    synced(watch());
    pods.report("a", phase, null, true);
    awaitState(queueOf(pod), OPEN);
    awaitState(SHARED, OPEN);
  }

  @Test
  void aPodThatNeverHadAnAddressLeavesNoHold() {
    pods.ready("a", "10.0.0.1");
    pods.pending("b");
    synced(watch());
    pods.delete("b");
    pods.delete("a");
    awaitState(SHARED, OPEN);
    assertThat(runtime.health().breakers()).hasSize(2);
  }

  @Test
  void everyContractOfTheServiceFollowsItsPods() {
    pods.ready("a", "10.0.0.1");
    synced(watch().contract(AdminV1.class).hostId(PodWatch::ip));
    pods.delete("a");
    await()
        .untilAsserted(
            () ->
                assertThat(runtime.health().breakers())
                    .containsOnlyKeys(
                        "pipecat", "admin", "pipecat.10.0.0.1", "admin.10.0.0.1.request")
                    .allSatisfy((queue, state) -> assertThat(state).isEqualTo(OPEN)));
  }

  @Test
  void aRecycledAddressDoesNotReviveTheOldPod() {
    Pod old = pods.ready("a", "10.0.0.1");
    synced(watch());
    pods.delete("a");
    pods.ready("b", "10.0.0.1");
    awaitState(SHARED, HALF_OPEN);
    assertThat(stateOf(queueOf(old))).isEqualTo(OPEN);
  }

  @Test
  void aHostIdThatComesBackIsReleased() {
    RpcTarget queue = queueOf(pods.ready("0", "10.0.0.1").getMetadata().getName());
    synced(watch().hostId(pod -> pod.getMetadata().getName()));
    pods.delete("0");
    awaitState(queue, OPEN);
    pods.pending("0");
    awaitState(queue, HALF_OPEN);
  }

  @Test
  void aHostIdThatALivePodHasTakenOverIsNeverHeld() {
    pods.pending("a");
    pods.report("a", "Failed", "10.0.0.1", false);
    pods.ready("b", "10.0.0.1");
    synced(watch().hostId(PodWatch::ip));
    pods.ready("c", "10.0.0.1");
    pods.delete("b");
    awaitEarlierEvents();
    assertThat(stateOf(queueOf("10.0.0.1"))).isEqualTo(CLOSED);
  }

  @Test
  void aGonePodIsReleasedAfterAWhileAndItsLateRemovalHoldsNothing() {
    pods.pending("a");
    RpcTarget queue = queueOf(pods.report("a", "Failed", "10.0.0.1", false));
    PodWatch watch = synced(watch());
    clock.advance(Duration.ofMinutes(5).minusNanos(1));
    watch.check();
    assertThat(stateOf(queue)).isEqualTo(OPEN);

    clock.advance(Duration.ofNanos(1));
    watch.check();
    pods.delete("a");
    awaitEarlierEvents();
    assertThat(stateOf(queue)).isEqualTo(HALF_OPEN);
  }

  @Test
  void pastTheBoundTheOldestGonePodIsReleased() {
    Pod first = pods.ready("a", "10.0.0.1");
    Pod second = pods.ready("b", "10.0.0.2");
    synced(watch().maxGoneQueues(1));
    pods.delete("a");
    pods.delete("b");
    awaitState(queueOf(second), OPEN);
    assertThat(stateOf(queueOf(first))).isEqualTo(HALF_OPEN);
  }

  @Test
  void aMappingThatThrowsNeitherBuriesAPodNorStopsTheWatch() {
    AtomicBoolean broken = new AtomicBoolean();
    Pod pod = pods.ready("a", "10.0.0.1");
    synced(
        watch()
            .hostId(
                each -> {
                  if (broken.get()) {
                    throw new IllegalStateException("no such annotation");
                  }
                  return PodWatch.ipAndUid(each);
                }));
    broken.set(true);
    pods.report("a", "Running", "10.0.0.1", false);
    awaitState(SHARED, OPEN);
    assertThat(stateOf(queueOf(pod))).isEqualTo(CLOSED);

    pods.delete("a");
    awaitState(queueOf(pod), OPEN);
  }

  @Test
  void nothingIsOpenedUntilTheApiServerHasAnswered() {
    link.cut();
    PodWatch watch = test.closeAfter(watch().start());
    assertThatThrownBy(() -> client.pods().inNamespace(Pods.NAMESPACE).list());
    watch.check();
    assertThat(watch.isSynced()).isFalse();
    assertThat(runtime.health().breakers()).isEmpty();

    link.restore();
    awaitState(SHARED, OPEN);
  }

  @Test
  void holdsStandWhileConfirmedAndEndAfterThreeFailedChecks() {
    Pod pod = pods.ready("a", "10.0.0.1");
    PodWatch watch = synced(watch());
    pods.delete("a");
    awaitState(SHARED, OPEN);
    for (int i = 0; i < 4; i++) {
      watch.check();
    }
    link.cut();
    watch.check();
    watch.check();
    assertThat(runtime.health().breakers().values()).containsExactly(OPEN, OPEN);

    watch.check();
    assertThat(stateOf(SHARED)).isEqualTo(HALF_OPEN);
    assertThat(stateOf(queueOf(pod))).isEqualTo(HALF_OPEN);
    assertThat(watch.isSynced()).isFalse();

    link.restore();
    awaitState(SHARED, OPEN);
  }

  @Test
  void holdsEndByThemselvesWhenTheApiServerFallsSilent() {
    synced(watch().checkInterval(Duration.ofMillis(200)));
    awaitState(SHARED, OPEN);
    link.stall();
    awaitState(SHARED, HALF_OPEN);
  }

  @Test
  void closingReleasesEverything() {
    pods.ready("a", "10.0.0.1");
    PodWatch watch = synced(watch());
    pods.delete("a");
    awaitState(SHARED, OPEN);
    watch.close();
    assertThat(runtime.health().breakers().values()).containsExactly(HALF_OPEN, HALF_OPEN);
  }
}
