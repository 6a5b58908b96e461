package dev.podrpc;

import static java.time.Duration.ofSeconds;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.ReferenceBreaker.Policy;
import dev.podrpc.ReferenceBreaker.Ticket;
import dev.podrpc.internal.breaker.Admission;
import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.breaker.Verdict;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;

class BreakerModelTest {
  private static final Purpose[] PURPOSES = {
    Purpose.CALL,
    Purpose.CALL,
    Purpose.CALL,
    Purpose.CALL,
    Purpose.PING,
    Purpose.PING,
    Purpose.DELAYED,
    Purpose.HEALTH
  };

  @Property(seed = "20261225", tries = 1500)
  void anyInterleavingOfCallsResultsAndTimeAgreesWithTheReference(@ForAll long seed) {
    Random random = new Random(seed);
    Policy policy = anyPolicy(random);
    ReferenceBreaker reference = new ReferenceBreaker(policy);
    BreakerRig rig = new BreakerRig(builderOf(policy));
    List<Map.Entry<Permit, Ticket>> open = new ArrayList<>();

    List<Map.Entry<Permit, Ticket>> timedOut = new ArrayList<>();
    for (int step = 0; step < 300; step++) {
      int action = random.nextInt(100);
      if (action < 42) {
        Purpose purpose = PURPOSES[random.nextInt(PURPOSES.length)];
        Admission admission = rig.breaker.admit(purpose);
        Optional<Ticket> ticket = reference.admit(purpose);
        assertThat(admission instanceof Permit)
            .as("%s at step %d of %s", purpose, step, policy)
            .isEqualTo(ticket.isPresent());
        ticket.ifPresent(issued -> open.add(Map.entry((Permit) admission, issued)));
      } else if (action < 54 && !open.isEmpty()) {
        Map.Entry<Permit, Ticket> ending = open.remove(random.nextInt(open.size()));
        ending.getKey().timedOut(ending.getValue().order());
        reference.timedOut(ending.getValue());
        timedOut.add(ending);
      } else if (action < 56 && !timedOut.isEmpty()) {
        Map.Entry<Permit, Ticket> late = timedOut.remove(timedOut.size() - 1);
        late.getKey().succeededLate();
        reference.succeededLate(late.getValue());
      } else if (action < 84 && !open.isEmpty()) {
        Map.Entry<Permit, Ticket> ending = open.remove(random.nextInt(open.size()));
        Verdict verdict =
            random.nextBoolean()
                ? Verdict.SUCCESS
                : List.of(Verdict.values()).get(random.nextInt(4));
        if (verdict == Verdict.SUCCESS) {
          ending.getKey().answered(ending.getValue().order());
          reference.answered(ending.getValue());
        }
        ending.getKey().settle(verdict);
        ending.getKey().settle(Verdict.FAILED); // A second report must count for nothing.
        reference.settle(ending.getValue(), verdict);
      } else if (action < 96) {
        int seconds = random.nextInt(4);
        rig.advance(ofSeconds(seconds));
        reference.now += seconds;
      } else if (action == 96 && random.nextInt(4) == 0) {
        rig.breaker.hold("held");
        reference.hold();
      } else {
        rig.breaker.release("released");
        reference.release();
      }
      assertThat(rig.phase()).as("step %d of %s", step, policy).isEqualTo(reference.phase());
    }

    for (String cause :
        List.of(
            "consecutive",
            "calls failed",
            "latency",
            "probe failed",
            "probes succeeded",
            "too short a timeout",
            "released")) {
      Statistics.label(cause)
          .collect(rig.transitions.stream().anyMatch(transition -> transition.contains(cause)))
          .coverage(coverage -> coverage.check(true).percentage(share -> share > 5));
    }
  }

  private static Policy anyPolicy(Random random) {
    return new Policy(
        random.nextInt(1, 8),
        random.nextInt(4) * 25,
        random.nextInt(1, 8),
        random.nextInt(4),
        List.of(0, 0, 50, 90, 100).get(random.nextInt(5)),
        random.nextInt(1, 4),
        random.nextInt(1, 6),
        random.nextInt(1, 4),
        random.nextInt(1, 4),
        random.nextInt(3));
  }

  private static BreakerPolicy.Builder builderOf(Policy policy) {
    BreakerPolicy.Builder builder =
        BreakerPolicy.builder()
            .consecutiveFailures(policy.run())
            .cooldown(ofSeconds(policy.cooldown()))
            .backoff(policy.backoff(), ofSeconds(Policy.MAX_COOLDOWN))
            .probes(policy.probes())
            .probeInterval(ofSeconds(policy.interval()));
    if (policy.ratePercent() > 0) {
      builder.failureRate(
          policy.ratePercent() / 100.0, ofSeconds(Policy.WINDOW), policy.minimumCalls());
    }
    if (policy.slow() > 0) {
      builder.slowCall(ofSeconds(policy.slow()));
    }
    if (policy.percentile() > 0) {
      builder.latencyPercentile(
          policy.percentile() / 100.0,
          ofSeconds(policy.limit()),
          ofSeconds(Policy.WINDOW),
          policy.minimumCalls());
    }
    return builder;
  }
}
