package dev.podrpc.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.BreakerPolicy;
import dev.podrpc.MethodPolicy;
import dev.podrpc.RpcException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Calls, replies, cancellations, timeouts and closes, in an order that a seed decides. */
@Tag("slow")
class InterleavingTest {
  private final Map<String, CompletableFuture<String>> calls = new LinkedHashMap<>();
  private final Map<String, Reader> readers = new LinkedHashMap<>();
  private final Map<String, JobService.Source> sent = new LinkedHashMap<>();
  private final Set<JobService.Source> whole = new HashSet<>();
  private final Set<Reader> cancelled = new HashSet<>();
  private final List<World.Pod> pods = new ArrayList<>();
  private Random random;
  private World world;
  private RpcRuntime caller;

  static IntStream seeds() {
    return IntStream.range(0, Integer.getInteger("podrpc.seeds", 100));
  }

  @ParameterizedTest
  @MethodSource("seeds")
  void everyCallEndsOnceWithItsOwnAnswerAndNothingStaysHeld(int seed) {
    random = new Random(seed);
    world = new World(new FakeScheduler(random));
    caller = newCaller();
    startPod();
    startPod();

    IntStream.range(0, 600).forEach(this::act);
    world.clock.advance(4000);

    assertThat(calls)
        .as("every plain call ends by its deadline")
        .allSatisfy((name, call) -> assertThat(call.isDone() || sent.containsKey(name)).isTrue());
    pods.forEach(pod -> pod.jobs().results.keySet().forEach(pod.jobs()::finish));
    pods.forEach(pod -> pod.jobs().sources.values().forEach(JobService.Source::complete));
    readers.values().forEach(reader -> reader.subscription.request(Long.MAX_VALUE));
    world.clock.advance(40_000);
    calls.forEach((name, call) -> checkEnd(call, name));
    readers.forEach(this::checkStream);
    pods.forEach(pod -> pod.jobs().inputs.forEach(this::checkInput));
    assertThat(sent.values()).allMatch(source -> source.subscriber == null || source.isOver);
    assertThat(pods.stream().flatMap(pod -> pod.jobs().started.stream()))
        .filteredOn(name -> !name.startsWith("read"))
        .isNotEmpty()
        .doesNotHaveDuplicates();
    world.checkNothingIsHeld();
  }

  private void act(int step) {
    JobsClient client =
        new JobsClient(caller).withTimeout(Duration.ofMillis(random.nextInt(1, 3000)));
    World.Pod pod = pods.get(pods.size() - 1 - random.nextInt(2));
    switch (random.nextInt(26)) {
      case 0 -> calls.put("run " + step, client.run("run " + step));
      case 1 -> calls.put("read " + step, client.read("read " + step));
      case 2 -> calls.put("limited " + step, client.limited("limited " + step));
      case 3 ->
          readers.put(
              "items " + step, new Reader(client.items("items " + step), random.nextInt(1, 4)));
      case 4, 5, 6 -> recent(pod.jobs().results.keySet()).ifPresent(pod.jobs()::finish);
      case 7 ->
          recent(pod.jobs().results.values())
              .ifPresent(
                  result -> result.completeExceptionally(new RpcStatusException(409, "NO", "")));
      case 8, 9, 10 -> recent(pod.jobs().sources.values()).ifPresent(JobService.Source::emit);
      case 11 -> recent(pod.jobs().sources.values()).ifPresent(JobService.Source::complete);
      case 12 -> recent(calls.values()).ifPresent(call -> call.cancel(false));
      case 13 ->
          recent(readers.values())
              .filter(cancelled::add)
              .ifPresent(reader -> reader.subscription.cancel());
      case 14 -> world.clock.jump(random.nextInt(300));
      case 15 -> closeSomething(pod);
      case 16 ->
          calls.put("upload " + step, client.upload("upload " + step, source("upload " + step)));
      case 17 ->
          readers.put(
              "talk " + step,
              new Reader(
                  client.talk("talk " + step, source("talk " + step)), random.nextInt(1, 4)));
      case 18, 19 -> recent(sent.values()).ifPresent(JobService.Source::emit);
      case 20 ->
          recent(sent.values())
              .filter(source -> source.subscriber != null && !source.isOver)
              .ifPresent(this::end);
      default -> world.clock.runAll();
    }
    for (int tasks = random.nextInt(4); tasks > 0; tasks--) {
      world.clock.runOne();
    }
  }

  private JobService.Source source(String name) {
    return sent.computeIfAbsent(name, absent -> new JobService.Source());
  }

  private void end(JobService.Source source) {
    if (random.nextBoolean()) {
      whole.add(source);
      source.complete();
    } else {
      source.isOver = true;
      source.subscriber.onError(new CancellationException("the source failed"));
    }
  }

  /** An input ends normally only if the handler has had all of it. */
  private void checkInput(String name, Reader input) {
    assertThat(input.items)
        .isEqualTo(IntStream.range(0, input.items.size()).mapToObj(String::valueOf).toList());
    assertThat(input.end).isDone();
    if (!input.end.isCompletedExceptionally()) {
      assertThat(whole).contains(sent.get(name));
      assertThat(input.items).hasSize(sent.get(name).sent);
    }
  }

  private void closeSomething(World.Pod pod) {
    int choice = random.nextInt(12);
    if (choice == 0) {
      caller.close();
      caller = newCaller();
    } else if (choice == 1) {
      pod.runtime().close();
      pods.remove(pod);
      pods.add(0, pod);
      startPod();
    }
  }

  private RpcRuntime newCaller() {
    return world.runtime(
        options ->
            options
                .breaker(BreakerPolicy.builder().cooldown(Duration.ofMillis(200)).build())
                .method(
                    "Jobs.*",
                    MethodPolicy.builder().attempts(3).hedgeAfter(Duration.ofMillis(200)).build()));
  }

  private void startPod() {
    pods.add(
        world.pod(
            options ->
                options
                    .handlers(2)
                    .prefetch(4)
                    .maxStreams(3)
                    .closeTimeout(Duration.ofMillis(500))
                    .giveUpAfter(Duration.ofSeconds(5))
                    .method("Jobs.limited", MethodPolicy.builder().maxConcurrency(1).build())));
  }

  private <T> Optional<T> recent(Collection<T> all) {
    return all.stream().skip(Math.max(0, all.size() - 1 - random.nextInt(4))).findFirst();
  }

  private void checkStream(String name, Reader reader) {
    assertThat(reader.items)
        .isEqualTo(IntStream.range(0, reader.items.size()).mapToObj(String::valueOf).toList());
    if (!cancelled.contains(reader)) {
      int count =
          pods.stream()
              .map(pod -> pod.jobs().sources.get(name))
              .filter(Objects::nonNull)
              .mapToInt(source -> source.sent)
              .sum();
      checkEnd(reader.end.thenApply(List::size), count);
    }
  }

  private static <T> void checkEnd(CompletableFuture<T> call, T expected) {
    if (call.isCompletedExceptionally()) {
      assertThat(World.failureOf(call))
          .isInstanceOfAny(RpcException.class, CancellationException.class);
    } else {
      assertThat(call).isCompletedWithValue(expected);
    }
  }
}
