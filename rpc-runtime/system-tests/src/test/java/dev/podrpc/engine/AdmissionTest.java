package dev.podrpc.engine;

import static dev.podrpc.engine.World.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.MethodPolicy;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Which requests a pod starts, and when. */
class AdmissionTest {
  @RegisterExtension final World world = new World();
  private final FakeScheduler clock = world.clock;
  private final JobsClient client = world.client();

  @Test
  void requestsStartInOrderAsPlacesComeFree() {
    JobService jobs = world.pod(options -> options.prefetch(2)).jobs();
    List<CompletableFuture<String>> calls = Stream.of("a", "b", "c").map(client::run).toList();
    clock.runAll();
    assertThat(jobs.started).containsExactly("a", "b");

    jobs.finish("b");
    clock.runAll();

    assertThat(jobs.started).containsExactly("a", "b", "c");
    assertThat(calls.get(1)).isCompletedWithValue("b");
  }

  @Test
  void aMethodAtItsLimitHoldsUpNoOther() {
    JobService jobs = world.pod(AdmissionTest::limitOfOne).jobs();
    IntStream.range(0, 200).mapToObj(i -> client.limited("limited " + i)).forEach(call -> {});
    Future<?> unused = client.run("other");

    clock.advance(1000);

    assertThat(jobs.started).containsExactly("limited 0", "other");
  }

  @Test
  void workThatOutlivesItsCallKeepsItsPlaceUntilGiveUpAfter() {
    JobService jobs = world.pod(AdmissionTest::limitOfOne).jobs();
    CompletableFuture<String> first = client.limited("first");
    Future<?> unused = client.withTimeout(Duration.ofHours(1)).limited("second");

    clock.advance(300_000);
    assertThat(failureOf(first)).isInstanceOf(RpcTimeoutException.class);
    assertThat(jobs.started).containsExactly("first");

    clock.advance(10_000);
    assertThat(jobs.started).containsExactly("first", "second");
  }

  @Test
  void aRequestIsRefusedWhileItsCallerStillWaitsIfItCannotFinishInTime() {
    JobService jobs = world.pod(AdmissionTest::limitOfOne).jobs();
    Future<?> unused = client.limited("typical");
    clock.advance(1000);
    jobs.finish("typical");
    unused = client.limited("slow");
    CompletableFuture<String> waiting = client.limited("waiting");

    clock.advance(1000);
    assertThat(waiting).isNotDone();
    clock.advance(1100);

    assertThat(failureOf(waiting)).hasMessageContaining("429 OVERLOADED");
    assertThat(jobs.started).doesNotContain("waiting");
  }

  @Test
  void aCancelledRequestThatWaitsNeverStartsAndHoldsNothing() {
    JobService jobs = world.pod(AdmissionTest::limitOfOne).jobs();
    Future<?> unused = client.limited("running");
    CompletableFuture<String> waiting = client.limited("waiting");
    clock.runAll();

    waiting.cancel(false);
    clock.runAll();
    jobs.finish("running");

    world.checkNothingIsHeld();
    assertThat(jobs.started).containsExactly("running");
  }

  @Test
  void aPodIsStuckOnlyWhileAllItsHandlersAreOverdue() {
    World.Pod pod = world.pod(options -> options.handlers(1));
    List<Boolean> ready = new ArrayList<>();
    pod.jobs().inHandler =
        name -> {
          clock.advance(3900);
          ready.add(pod.runtime().health().ready());
          clock.advance(200);
          ready.add(pod.runtime().health().ready());
          pod.jobs().finish(name);
        };

    Future<?> unused = client.run("blocks");
    clock.runAll();
    clock.advance(100);

    assertThat(ready).containsExactly(true, false);
    assertThat(pod.runtime().health().ready()).isTrue();
  }

  private static RpcRuntime.Builder limitOfOne(RpcRuntime.Builder options) {
    return options.method("Jobs.limited", MethodPolicy.builder().maxConcurrency(1).build());
  }
}
