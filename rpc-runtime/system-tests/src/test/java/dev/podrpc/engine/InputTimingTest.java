package dev.podrpc.engine;

import static dev.podrpc.engine.World.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.RpcTimeoutException;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The credit and the timers of a stream that a caller sends. */
class InputTimingTest {
  @RegisterExtension final World world = new World();
  private final FakeScheduler clock = world.clock;
  private final JobsClient client = world.client();
  private final JobService jobs = world.pod().jobs();
  private final JobService.Source source = new JobService.Source();

  @Test
  void theSourceGetsNoFurtherAheadThanTheWindow() {
    jobs.demand = 1;
    var unused = upload();
    assertThat(emitAll()).isEqualTo(256);

    input().subscription.request(127);

    assertThat(emitAll()).isEqualTo(128 + 256);
    assertThat(input().items).hasSize(128);
  }

  @Test
  void theTimeoutStartsAgainAtTheEndOfTheInput() {
    CompletableFuture<String> result = upload();
    clock.advance(600_000);
    source.complete();
    clock.advance(2900);
    assertThat(result).isNotDone();

    clock.advance(200);

    assertThat(failureOf(result))
        .isInstanceOf(RpcTimeoutException.class)
        .hasMessageContaining("no result within 3000 ms of the end of the input");
    assertThat(jobs.contexts.get("a").isCancelled()).isTrue();
    world.checkNothingIsHeld();
  }

  @Test
  void aHandlerHasTimeForEachItemThatIsLeftWhenTheSourceEnds() {
    jobs.demand = 1;
    CompletableFuture<String> result = upload();
    IntStream.range(0, 10).forEach(i -> source.emit());
    source.complete();

    for (int i = 0; i < 9; i++) {
      clock.advance(2000);
      input().subscription.request(1);
    }
    clock.advance(2000);
    jobs.finish("a");

    world.checkNothingIsHeld();
    assertThat(input().end).isCompletedWithValue(numbers(10));
    assertThat(result).isCompletedWithValue("a");
  }

  @Test
  void aHandlerThatStopsReadingAnInputThatHasEndedTimesOut() {
    jobs.demand = 1;
    CompletableFuture<String> result = upload();
    IntStream.range(0, 10).forEach(i -> source.emit());
    source.complete();

    clock.advance(3100);

    assertThat(failureOf(result)).isInstanceOf(RpcTimeoutException.class);
    assertThat(failureOf(input().end)).hasMessageContaining("cut short");
    world.checkNothingIsHeld();
  }

  @Test
  void aHandlerThatCancelsItsInputStopsTheSourceAndStillAnswers() {
    CompletableFuture<String> result = upload();

    input().subscription.cancel();
    clock.runAll();
    assertThat(source.isOver).isTrue();
    jobs.finish("a");

    world.checkNothingIsHeld();
    assertThat(result).isCompletedWithValue("a");
  }

  @Test
  void eachSideNoticesThatTheOtherHasGone() {
    CompletableFuture<String> result = upload();
    source.emit();
    clock.runAll();
    world.broker.isLosing = true;

    clock.advance(15_900);
    assertThat(result).isNotDone();
    assertThat(input().end).isNotDone();
    clock.advance(3200);

    assertThat(failureOf(result)).hasMessageContaining("stopped responding");
    assertThat(failureOf(input().end)).hasMessageContaining("the caller has stopped responding");
    assertThat(source.isOver).isTrue();
    clock.advance(25_000);
    world.checkNothingIsHeld();
  }

  @Test
  void aResultThatWasLostIsSentAgain() {
    CompletableFuture<String> result = upload();
    world.broker.isLosing = true;
    jobs.finish("a");
    clock.advance(9000);

    world.broker.rejoin();

    world.checkNothingIsHeld();
    assertThat(result).isCompletedWithValue("a");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void messagesThatAreLostAtRandomLoseAndRepeatNoItemInEitherDirection(int seed) {
    Random random = new Random(seed);
    Reader reader = new Reader(client.talk("a", source), Long.MAX_VALUE);
    clock.runAll();
    JobService.Source answers = jobs.sources.get("a");

    for (int step = 0; step < 1000; step++) {
      world.broker.isLosing = random.nextInt(4) == 0;
      IntStream.range(0, random.nextInt(5)).forEach(i -> source.emit());
      IntStream.range(0, random.nextInt(5)).forEach(i -> answers.emit());
      clock.advance(random.nextInt(100));
    }
    source.complete();
    clock.advance(10);
    world.broker.isLosing = false;
    clock.advance(60_000);
    assertThat(input().end).isCompletedWithValue(numbers(source.sent));
    answers.complete();

    world.checkNothingIsHeld();
    assertThat(Math.min(source.sent, answers.sent)).isGreaterThan(1000);
    assertThat(reader.end).isCompletedWithValue(numbers(answers.sent));
  }

  @Test
  void aStreamThatCannotResumeFailsIfAMessageIsLost() {
    JobsClient plain =
        new JobsClient(world.runtime(options -> options.streamResumeTimeout(Duration.ZERO)));
    CompletableFuture<String> result = plain.upload("a", source);
    clock.runAll();
    world.broker.isLosing = true;
    source.emit();
    clock.runAll();
    world.broker.isLosing = false;

    source.complete();

    world.checkNothingIsHeld();
    assertThat(failureOf(result)).hasMessageContaining("INPUT_LOST");
    assertThat(failureOf(input().end)).hasMessageContaining("went missing");
  }

  @Test
  void itemsThatAPodHasNoMemoryForAreSentAgainOrElseEndTheCall() {
    World small = new World();
    JobService pod = small.pod(options -> options.maxBufferedBytes(10_000)).jobs();
    pod.demand = 1;
    JobsClient caller = small.client();
    Map<String, JobService.Source> sources = new LinkedHashMap<>();
    Map<String, CompletableFuture<String>> results = new HashMap<>();
    for (String name : List.of("kept", "read", "unread")) {
      sources.put(name, new JobService.Source());
      results.put(name, caller.upload(name, sources.get(name)));
      small.clock.runAll();
      sources.get(name).emit();
    }
    small.clock.runAll();
    String large = "x".repeat(5000);
    sources.values().forEach(each -> each.subscriber.onNext(large));
    small.clock.advance(5000);

    pod.inputs.get("read").subscription.request(1);
    small.clock.advance(15_000);

    assertThat(pod.inputs.get("read").items).containsExactly("0", large);
    assertThat(failureOf(results.get("unread"))).hasMessageContaining("maxBufferedBytes");
    assertThat(results.get("kept")).isNotDone();
    results.values().forEach(each -> each.cancel(false));
    small.checkNothingIsHeld();
  }

  private CompletableFuture<String> upload() {
    CompletableFuture<String> result = client.upload("a", source);
    clock.runAll();
    return result;
  }

  private Reader input() {
    return jobs.inputs.get("a");
  }

  private static List<String> numbers(int count) {
    return IntStream.range(0, count).mapToObj(String::valueOf).toList();
  }

  private int emitAll() {
    do {
      clock.runAll();
    } while (source.emit());
    return source.sent;
  }
}
