package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.RpcRuntime;
import dev.podrpc.TargetUnavailableException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;

class PodsTest extends LabTest {
  @Test
  void livePodsOfTheContractAreFoundEvenWhileTheyDrain() {
    RpcRuntime caller = caller();
    assertThat(caller.pods(Lab.class)).isEmpty();
    pod("b").server().drain();
    pod("a");
    pod("gone").server().close();
    pod("staging", text -> text, options -> options.queuePrefix("staging."));

    assertThat(caller.pods(Lab.class)).containsExactly("a", "b");
    assertThat(caller.pods(Feed.class)).isEmpty();
  }

  @Test
  @EnabledIf(ON_RABBITMQ)
  void twoHundredPodsAreAllFound() {
    List<String> ids = many(200, i -> "pod-" + i);
    List<Pod> pods = ids.stream().map(this::pod).toList();
    // On a quorum queue each takes a second to leave, so they leave together.
    rig.own(() -> many(200, i -> leave(pods.get(i))).forEach(CompletableFuture::join));

    // A search ends after half a second of quiet, and 200 pods in one process can stall for longer.
    RpcRuntime caller = caller();
    eventually()
        .untilAsserted(
            () -> assertThat(caller.pods(Lab.class)).containsExactlyInAnyOrderElementsOf(ids));
  }

  private static CompletableFuture<Void> leave(Pod pod) {
    return CompletableFuture.runAsync(pod.runtime()::close, NEW_THREAD);
  }

  @Test
  void aOneWayCallGoesStraightToItsQueueOrFails() {
    Pod pod = pod("a");
    LabClient.Delayed oneWay = client().withTimeout(LONG).after(Duration.ZERO);

    fails(1, TargetUnavailableException.class, () -> oneWay.session("gone", "x"));
    fails(1, TargetUnavailableException.class, () -> oneWay.session("gone", "x".repeat(10_000)));
    oneWay.work("hold shared");
    oneWay.session("a", "hold own");

    eventually()
        .untilAsserted(
            () -> assertThat(pod.runs()).containsExactlyInAnyOrder("hold shared", "hold own"));
  }
}
