package dev.podrpc.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.BreakerState;
import dev.podrpc.RpcRuntime;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Which timeouts count against a target's breaker. */
class TimeoutJudgingTest {
  @RegisterExtension final World world = new World();
  private final FakeScheduler clock = world.clock;
  private final RpcRuntime caller = world.runtime(options -> options);
  private final JobsClient client = new JobsClient(caller);
  private final JobService jobs = world.pod().jobs();

  @Test
  void fiveWholeTimeoutsOpenTheBreakerAtTheirDeadline() {
    sendFive(client);

    clock.advance(2999);
    assertThat(state()).isEqualTo(BreakerState.CLOSED);
    clock.advance(1);
    assertThat(state()).isEqualTo(BreakerState.OPEN);
  }

  @Test
  void theyDoNotCountIfALaterCallWasAnswered() {
    sendFive(client);
    succeedIn(10);

    clock.advance(60_000);

    assertThat(state()).isEqualTo(BreakerState.CLOSED);
  }

  @Test
  void theyDoNotCountIfThisProcessWasPaused() {
    sendFive(client);

    clock.pause(3000);
    clock.advance(100);

    assertThat(state()).isEqualTo(BreakerState.CLOSED);
    world.checkNothingIsHeld();
  }

  @Test
  void aTimeoutThatWasTooShortCountsOnlyIfNoReplyComesLater() {
    succeedIn(400);
    sendFive(client.withTimeout(Duration.ofMillis(100)));
    clock.advance(400);
    List.copyOf(jobs.results.keySet()).forEach(jobs::finish);
    clock.advance(60_000);
    assertThat(state()).isEqualTo(BreakerState.CLOSED);

    sendFive(client.withTimeout(Duration.ofMillis(100)));
    clock.advance(2000);
    assertThat(state()).isEqualTo(BreakerState.CLOSED);
    clock.advance(1000);
    assertThat(state()).isEqualTo(BreakerState.OPEN);
  }

  private void sendFive(JobsClient through) {
    IntStream.range(0, 5).mapToObj(i -> through.run("unanswered " + i)).forEach(call -> {});
    clock.runAll();
  }

  private void succeedIn(long millis) {
    CompletableFuture<String> call = client.run("answered");
    clock.advance(millis);
    jobs.finish("answered");
    clock.runAll();
    assertThat(call).isCompletedWithValue("answered");
  }

  private BreakerState state() {
    return caller.health().breakers().get(Jobs.QUEUE);
  }
}
