package dev.podrpc.engine;

import static dev.podrpc.engine.World.failureOf;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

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

    clock.advance(9900);
    assertThat(reader.end).isNotDone();
    clock.advance(3100);
    assertThat(failureOf(reader.end)).hasMessageContaining("stopped responding");
    clock.advance(6900);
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
