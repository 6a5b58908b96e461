package dev.podrpc.internal.targets;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.internal.breaker.Admission;
import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.breaker.Phase;
import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.breaker.Rules;
import dev.podrpc.internal.breaker.Verdict;
import dev.podrpc.internal.contract.Glob;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class TargetsTest {
  private final AtomicLong nanos = new AtomicLong();
  private final MeterRegistry meters = new SimpleMeterRegistry();
  private final Targets targets =
      new Targets(
          "a-b",
          new Policies(opensAfter(5), List.of()),
          new Targets.Limits(Duration.ofMinutes(10), 20_000, 2),
          nanos::get,
          meters,
          (target, from, to, cause) -> {});

  @Test
  void thePatternWithTheMostLiteralCharactersWins() {
    Policies policies =
        new Policies(
            opensAfter(9),
            List.of(
                Map.entry(new Glob("q.r.*"), opensAfter(2)),
                Map.entry(new Glob("q*"), opensAfter(1)),
                Map.entry(new Glob("*#experimental"), opensAfter(3)),
                Map.entry(new Glob("other"), opensAfter(4))));

    assertThat(policies.of("q.r.pod", "q.r.pod").consecutiveFailures()).isEqualTo(2);
    assertThat(policies.of("qxr.pod", "qxr.pod").consecutiveFailures()).isEqualTo(1);
    assertThat(policies.of("other#experimental", "other").consecutiveFailures()).isEqualTo(3);
    assertThat(policies.of("other#v1", "other").consecutiveFailures()).isEqualTo(4);
    assertThat(policies.of("another", "another").consecutiveFailures()).isEqualTo(9);
  }

  @Test
  void keysPastTheCapShareTheQueuesBreakerUntilOneIsEvicted() {
    assertThat(Stream.of("a", "b", "c", "a").map(key -> targets.get("q", key).name()))
        .containsExactly("q#a", "q#b", "q", "q#a");

    idle();

    assertThat(targets.get("q", "c").name()).isEqualTo("q#c");
  }

  @Test
  void aHoldCoversEveryKeyAndLastsUntilEveryHolderReleases() {
    targets.get("q", "old");
    targets.hold("q", "one", "first");
    targets.hold("q", "two", "second");
    targets.get("q", "new");
    targets.release("q", "one", "done");
    assertThat(targets.phases())
        .hasSize(3)
        .allSatisfy((name, phase) -> assertThat(phase).isEqualTo(Phase.OPEN));

    targets.release("q", "two", "done");

    assertThat(targets.phases())
        .hasSize(3)
        .allSatisfy((name, phase) -> assertThat(phase).isEqualTo(Phase.HALF_OPEN));
  }

  @Test
  void aHoldOutlivesItsIdleBreaker() {
    targets.hold("q", "one", "no pod is ready");

    idle();

    assertThat(meters.getMeters()).isEmpty();
    assertThat(targets.get("q", null).admit(Purpose.CALL)).isInstanceOf(Admission.Rejection.class);
  }

  @Test
  void aLateResultBringsNoMeterBackFromEviction() {
    Target target = targets.get("q", null);
    List<Admission> permits = Stream.generate(() -> target.admit(Purpose.CALL)).limit(5).toList();
    idle();

    permits.forEach(permit -> ((Permit) permit).settle(Verdict.FAILED));

    assertThat(meters.getMeters()).isEmpty();
  }

  private void idle() {
    nanos.addAndGet(Duration.ofMinutes(11).toNanos());
    targets.evictIdle();
  }

  private static Rules opensAfter(int failures) {
    return new Rules(failures, null, Long.MAX_VALUE, null, status -> false, 1000, 1, 1000, 1, 0);
  }
}
