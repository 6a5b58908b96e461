package dev.podrpc.engine;

import static dev.podrpc.engine.World.failureOf;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.BrokerUnavailableException;
import dev.podrpc.MethodPolicy;
import dev.podrpc.RpcContext;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcTimeoutException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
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
  void aBurstDoesNotAllPassOnOneAnswerOfAcceptWhile() {
    World.Pod pod = world.pod();
    List<String> started = pod.jobs().started;
    pod.runtime().acceptWhile("Jobs.run", () -> started.size() < 3);

    List<CompletableFuture<String>> calls =
        Stream.of("a", "b", "c", "d", "e").map(client::run).toList();
    clock.advance(2950);

    assertThat(started).containsExactly("a", "b", "c");
    assertThat(calls.subList(3, 5))
        .map(World::failureOf)
        .allSatisfy(
            refusal -> assertThat(refusal).hasMessageContainingAll("OVERLOADED", "acceptWhile"));
  }

  @Test
  void urgentCallsPassAPatientBatchWhichKeepsThePodFull() {
    JobService jobs = world.pod().jobs();
    jobs.inHandler = name -> finishAfter(jobs, name, 500);
    List<CompletableFuture<String>> calls = new ArrayList<>();

    for (int step = 0; step < 2500; step++, clock.advance(4)) { // The pod can do 160 a second.
      calls.add(
          client.withTimeout(Duration.ofSeconds(step % 125 == 0 ? 1 : 60)).run("call " + step));
    }
    assertThat(jobs.started).hasSizeGreaterThan(1590);
    clock.advance(10_000);

    assertThat(calls).allSatisfy(call -> assertThat(call).isCompleted());
  }

  @Test
  void aSteadyLoadOfUrgentCallsDoesNotStarveAPatientOne() {
    JobService jobs = world.pod(options -> options.handlers(4)).jobs();
    jobs.inHandler = name -> finishAfter(jobs, name, 100);

    for (int step = 0; step < 300; step++, clock.advance(10)) {
      Future<?> unused =
          client.withTimeout(Duration.ofSeconds(step == 100 ? 600 : 3)).run("call " + step);
    }

    assertThat(jobs.started).contains("call 100");
  }

  @Test
  void sustainedOverloadIsRefusedInTimeAndWhatRunsHasWaitedLittle() {
    JobService jobs = world.pod(options -> options.handlers(16)).jobs();
    List<Long> millisLeft = new ArrayList<>();
    jobs.inHandler =
        name -> {
          millisLeft.add(RpcContext.current().remaining().orElseThrow().toMillis());
          finishAfter(jobs, name, 500);
        };
    List<CompletableFuture<String>> endings = new ArrayList<>();

    for (int step = 0; step < 2500; step++, clock.advance(8)) {
      endings.add(
          client
              .run("call " + step)
              .handle(
                  (result, failure) ->
                      failure == null
                          ? "success"
                          : failure.getMessage().replaceAll(".*(OVERLOADED).*", "$1")));
    }
    clock.advance(3000);
    assertThat(endings).map(CompletableFuture::join).containsOnly("success", "OVERLOADED");
    assertThat(jobs.started).hasSizeGreaterThan(20 * 39);
    assertThat(millisLeft.stream().sorted().toList().get(millisLeft.size() / 2))
        .isGreaterThan(2500);
  }

  @Test
  void aBatchOfWorkersRecoversFromAStallThatRefusedSomeOfItsCalls() {
    JobService jobs = world.pod(options -> options.handlers(16)).jobs();
    AtomicLong millis = new AtomicLong(2900);
    AtomicInteger refused = new AtomicInteger();
    jobs.inHandler = name -> finishAfter(jobs, name, millis.get());
    IntStream.range(0, 50).forEach(worker -> work(worker + " ", refused));
    clock.advance(4000);
    millis.set(500);
    clock.advance(30_000);
    assertThat(refused.getAndSet(0)).isPositive();

    clock.advance(10_000);

    assertThat(refused).hasValue(0);
  }

  @Test
  void streamsThatNeverHaveAnItemMakeAPodStuckForAWhile() {
    World.Pod pod = world.pod(options -> options.handlers(2));
    List<Reader> readers =
        List.of(new Reader(client.items("a"), 1), new Reader(client.items("b"), 1));

    clock.advance(4200);
    assertThat(readers).allMatch(reader -> reader.end.isCompletedExceptionally());
    assertThat(pod.runtime().health().ready()).isFalse();
    clock.advance(30_000);

    assertThat(pod.runtime().health().ready()).isTrue();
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

  private void finishAfter(JobService jobs, String name, long millis) {
    Future<?> unused =
        clock.at(clock.now() + MILLISECONDS.toNanos(millis), () -> jobs.finish(name));
  }

  /** Makes one call after another, until the caller is closed. */
  private void work(String name, AtomicInteger refused) {
    Future<?> unused =
        client
            .run(name)
            .whenComplete(
                (result, failure) -> {
                  refused.addAndGet(failure == null ? 0 : 1);
                  if (!(failure instanceof BrokerUnavailableException)) {
                    Future<?> unusedTimer =
                        clock.at(clock.now() + 1_000_000, () -> work(name + "+", refused));
                  }
                });
  }

  private static RpcRuntime.Builder limitOfOne(RpcRuntime.Builder options) {
    return options.method("Jobs.limited", MethodPolicy.builder().maxConcurrency(1).build());
  }
}
