package dev.podrpc.engine;

import static dev.podrpc.engine.World.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.RpcStatusException;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A stream's credit and timers. */
class StreamTimingTest {
  @RegisterExtension final World world = new World();
  private final FakeScheduler clock = world.clock;
  private final JobsClient client = world.client();
  private final JobService jobs = world.pod().jobs();

  @Test
  void theSourceGetsNoFurtherAheadThanTheWindow() {
    Reader reader = new Reader(client.items("a"), 1);
    assertThat(emitAll()).isEqualTo(256);

    reader.subscription.request(127);

    assertThat(emitAll()).isEqualTo(128 + 256);
    assertThat(reader.items).hasSize(128);
  }

  @Test
  void theTimeoutIsOnlyForTheFirstItemAndSilenceIsNoFault() {
    Reader started = new Reader(client.items("a"), Long.MAX_VALUE);
    Reader late = new Reader(client.items("late"), Long.MAX_VALUE);
    clock.advance(2900);
    jobs.sources.get("a").emit();

    clock.advance(600_000);
    jobs.sources.get("a").complete();

    world.checkNothingIsHeld();
    assertThat(started.end).isCompletedWithValue(List.of("0"));
    assertThat(failureOf(late.end)).hasMessageContaining("no first item within 3000 ms");
    assertThat(jobs.sources.get("late").isOver).isTrue();
  }

  @Test
  void eachSideNoticesThatTheOtherHasGone() {
    Reader reader = startedStream();
    world.broker.isLosing = true;

    clock.advance(15_900);
    assertThat(reader.end).isNotDone();
    clock.advance(3100);
    assertThat(failureOf(reader.end)).hasMessageContaining("stopped responding");
    clock.advance(900);
    assertThat(jobs.sources.get("a").isOver).isFalse();
    clock.advance(3200);

    assertThat(jobs.contexts.get("a").isCancelled()).isTrue();
    world.checkNothingIsHeld();
  }

  @Test
  void aPauseOfThisProcessIsNotTakenForSilence() {
    Reader reader = startedStream();

    clock.pause(60_000);
    clock.advance(10_000);
    jobs.sources.get("a").complete();
    clock.runAll();

    assertThat(reader.end).isCompletedWithValue(List.of("0"));
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void whatWasLostIsSentAgainWithTheStreamsEndOrError(boolean fails) {
    Reader reader = startedStream();
    JobService.Source source = jobs.sources.get("a");
    world.broker.isLosing = true;
    IntStream.range(0, 20).forEach(i -> source.emit());
    if (fails) {
      source.subscriber.onError(new RpcStatusException(409, "NO", ""));
    } else {
      source.complete();
    }
    clock.advance(10_000);
    assertThat(reader.items).hasSize(1);

    world.broker.rejoin();

    world.checkNothingIsHeld();
    assertThat(reader.items).isEqualTo(IntStream.range(0, 21).mapToObj(String::valueOf).toList());
    assertThat(reader.end.handle((items, failure) -> String.valueOf(failure)).getNow(""))
        .endsWith(fails ? "409 NO" : "null");
  }

  @ParameterizedTest
  @ValueSource(ints = {1, 2, 3, 4, 5})
  void framesAndCreditThatAreLostAtRandomLoseAndRepeatNoItem(int seed) {
    Random random = new Random(seed);
    Reader reader = startedStream();
    JobService.Source source = jobs.sources.get("a");

    for (int step = 0; step < 1000; step++) {
      world.broker.isLosing = random.nextInt(4) == 0;
      IntStream.range(0, random.nextInt(5)).forEach(i -> source.emit());
      clock.advance(random.nextInt(100));
    }
    source.complete();
    clock.advance(10);
    world.broker.isLosing = false;
    clock.advance(4000);

    assertThat(source.sent).isGreaterThan(1000);
    assertThat(reader.end)
        .isCompletedWithValue(IntStream.range(0, source.sent).mapToObj(String::valueOf).toList());
  }

  @Test
  void cancellingStopsTheSource() {
    startedStream().subscription.cancel();

    world.checkNothingIsHeld();
    assertThat(jobs.sources.get("a").isOver).isTrue();
  }

  private Reader startedStream() {
    Reader reader = new Reader(client.items("a"), Long.MAX_VALUE);
    clock.runAll();
    jobs.sources.get("a").emit();
    clock.runAll();
    return reader;
  }

  private int emitAll() {
    do {
      clock.runAll();
    } while (jobs.sources.get("a").emit());
    return jobs.sources.get("a").sent;
  }
}
