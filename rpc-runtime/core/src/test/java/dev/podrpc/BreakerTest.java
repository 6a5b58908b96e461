package dev.podrpc;

import static dev.podrpc.internal.breaker.Phase.CLOSED;
import static dev.podrpc.internal.breaker.Phase.HALF_OPEN;
import static dev.podrpc.internal.breaker.Phase.OPEN;
import static dev.podrpc.internal.breaker.Verdict.FAILED;
import static dev.podrpc.internal.breaker.Verdict.IGNORED;
import static dev.podrpc.internal.breaker.Verdict.SUCCESS;
import static dev.podrpc.internal.breaker.Verdict.UNREACHED;
import static java.time.Duration.ofMillis;
import static java.time.Duration.ofMinutes;
import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.internal.breaker.Admission;
import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.breaker.Verdict;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class BreakerTest {
  private static BreakerPolicy.Builder policy() {
    return BreakerPolicy.builder();
  }

  @Test
  void byDefaultFiveFailuresOpenItAndOneProbeClosesIt() {
    BreakerRig rig = new BreakerRig(policy());
    rig.calls(4, FAILED);
    rig.calls(1, SUCCESS);
    rig.calls(4, FAILED);
    assertThat(rig.phase()).isEqualTo(CLOSED);

    rig.calls(1, FAILED);
    rig.advance(ofSeconds(29));
    assertThat(rig.retryAfter()).isEqualTo(ofSeconds(1));
    rig.advance(ofSeconds(1));
    assertThat(rig.phase()).isEqualTo(HALF_OPEN);
    rig.calls(1, SUCCESS);

    assertThat(rig.transitions)
        .containsExactly(
            "open: 5 consecutive failures",
            "half-open: the cooldown ended",
            "closed: a probe succeeded");
  }

  @ParameterizedTest
  @EnumSource(Verdict.class)
  void aCallFromAnEarlierStateTouchesNeitherTheStateNorTheProbe(Verdict late) {
    BreakerRig rig = new BreakerRig(policy());
    Permit old = rig.permit(Purpose.CALL);
    rig.calls(5, FAILED);
    rig.advance(ofSeconds(30));
    Permit probe = rig.permit(Purpose.CALL);

    old.settle(late);

    assertThat(rig.phase()).isEqualTo(HALF_OPEN);
    assertThat(rig.breaker.admit(Purpose.CALL)).isInstanceOf(Admission.Rejection.class);
    probe.settle(SUCCESS);
    assertThat(rig.phase()).isEqualTo(CLOSED);
  }

  @Test
  void racingThreadsGetExactlyTheConfiguredProbes() throws Exception {
    BreakerRig rig = new BreakerRig(policy().probes(3));
    rig.calls(5, FAILED);
    rig.advance(ofSeconds(30));
    CyclicBarrier start = new CyclicBarrier(64);
    Callable<Admission> racer =
        () -> {
          start.await();
          return rig.breaker.admit(Purpose.CALL);
        };
    ExecutorService threads = Executors.newFixedThreadPool(64);

    List<Admission> answers = new ArrayList<>();
    for (Future<Admission> answer : threads.invokeAll(Collections.nCopies(64, racer))) {
      answers.add(answer.get());
    }
    threads.shutdown();

    assertThat(answers).filteredOn(Permit.class::isInstance).hasSize(3);
  }

  @Test
  void aFailedProbeOpensItAgainThoughTheRateWindowIsEmpty() {
    BreakerRig rig =
        new BreakerRig(policy().consecutiveFailures(1000).failureRate(0.5, ofSeconds(10), 4));
    rig.calls(2, SUCCESS);
    rig.calls(2, FAILED);
    assertThat(rig.transitions).containsExactly("open: 2 of 4 recent calls failed");
    rig.advance(ofMinutes(5));

    rig.calls(1, FAILED);

    assertThat(rig.phase()).isEqualTo(OPEN);
  }

  @Test
  void oldFailuresLeaveTheWindow() {
    BreakerRig rig =
        new BreakerRig(policy().consecutiveFailures(1000).failureRate(0.5, ofSeconds(10), 4));
    rig.calls(3, FAILED);
    rig.advance(ofSeconds(10));

    rig.calls(3, SUCCESS);
    rig.calls(2, FAILED);

    assertThat(rig.phase()).isEqualTo(CLOSED);
  }

  @Test
  void slowRepliesAreFailures() {
    BreakerRig rig = new BreakerRig(policy().consecutiveFailures(1).slowCall(ofSeconds(5)));
    rig.callTaking(ofSeconds(5));
    assertThat(rig.phase()).isEqualTo(CLOSED);

    rig.callTaking(ofMillis(5001));

    assertThat(rig.phase()).isEqualTo(OPEN);
  }

  @Test
  void oneSlowCallInAHundredLeavesTheNinetyNinthPercentileAloneAndTwoDoNot() {
    BreakerRig rig =
        new BreakerRig(policy().latencyPercentile(0.99, ofSeconds(5), ofMinutes(1), 100));
    rig.calls(99, SUCCESS);
    rig.callTaking(ofSeconds(6));
    assertThat(rig.phase()).isEqualTo(CLOSED);

    rig.callTaking(ofSeconds(6));

    assertThat(rig.phase()).isEqualTo(OPEN);
  }

  @Test
  void theCooldownGrowsToItsMaximumAndClosingResetsIt() {
    BreakerRig rig =
        new BreakerRig(
            policy().consecutiveFailures(1).cooldown(ofSeconds(10)).backoff(3, ofMinutes(2)));
    List<Long> cooldowns = new ArrayList<>();
    for (int i = 0; i < 5; i++) {
      rig.calls(1, FAILED);
      cooldowns.add(rig.retryAfter().toSeconds());
      rig.advance(rig.retryAfter());
    }
    rig.calls(1, SUCCESS);
    rig.calls(1, FAILED);

    assertThat(cooldowns).containsExactly(10L, 30L, 90L, 120L, 120L);
    assertThat(rig.retryAfter()).isEqualTo(ofSeconds(10));
  }

  @Test
  void probesAreSpacedAndAllMustSucceed() {
    BreakerRig rig = new BreakerRig(policy().probes(2).probeInterval(ofSeconds(1)));
    rig.calls(5, FAILED);
    rig.advance(ofSeconds(30));

    rig.calls(1, SUCCESS);
    assertThat(rig.retryAfter()).isEqualTo(ofSeconds(1));
    rig.advance(ofSeconds(1));
    rig.calls(1, IGNORED);
    rig.advance(ofSeconds(1));
    assertThat(rig.phase()).isEqualTo(HALF_OPEN);
    rig.calls(1, SUCCESS);

    assertThat(rig.phase()).isEqualTo(CLOSED);
  }

  @Test
  void aPodThatAnswersPingsAndHangsOnWorkTripsAndStaysTripped() {
    BreakerRig rig = new BreakerRig(policy());
    for (int i = 0; i < 5; i++) {
      rig.ping(SUCCESS);
      rig.calls(1, FAILED);
    }
    rig.advance(ofSeconds(30));

    rig.ping(SUCCESS);
    assertThat(rig.phase()).isEqualTo(HALF_OPEN);
    rig.calls(1, FAILED);

    assertThat(rig.phase()).isEqualTo(OPEN);
  }

  @Test
  void aGoodPingClearsAndProbesFailedPingsAndMissingQueues() {
    BreakerRig rig = new BreakerRig(policy());
    rig.calls(4, UNREACHED);
    rig.ping(SUCCESS);
    rig.calls(4, UNREACHED);
    assertThat(rig.phase()).isEqualTo(CLOSED);
    rig.ping(FAILED);
    rig.advance(ofSeconds(30));

    rig.ping(SUCCESS);

    assertThat(rig.transitions).hasSize(3).last().isEqualTo("closed: a probe succeeded");
  }

  @Test
  void aSenselessPolicyIsRefusedNamingItsRule() {
    List<Map.Entry<String, BreakerPolicy.Builder>> senseless =
        List.of(
            Map.entry("consecutiveFailures", policy().consecutiveFailures(0)),
            Map.entry("failureRate", policy().failureRate(50, ofSeconds(1), 1)),
            Map.entry("failureRate", policy().failureRate(Double.NaN, ofSeconds(1), 1)),
            Map.entry("failureRate's window", policy().failureRate(0.5, Duration.ZERO, 1)),
            Map.entry("failureRate's minimum", policy().failureRate(0.5, ofSeconds(1), 0)),
            Map.entry(
                "latencyPercentile", policy().latencyPercentile(99, ofSeconds(1), ofSeconds(9), 1)),
            Map.entry("slowCall", policy().slowCall(ofSeconds(-1))),
            Map.entry("cooldown", policy().cooldown(Duration.ZERO)),
            Map.entry("backoff's multiplier", policy().backoff(0.5, ofMinutes(1))),
            Map.entry("backoff's maximum", policy().backoff(2, ofSeconds(29))),
            Map.entry("probes", policy().probes(0)),
            Map.entry("probeInterval", policy().probeInterval(ofSeconds(-1))));

    senseless.forEach(
        each ->
            assertThatThrownBy(each.getValue()::build)
                .isInstanceOf(IllegalArgumentException.class)
                .hasMessageStartingWith(each.getKey()));
  }
}
