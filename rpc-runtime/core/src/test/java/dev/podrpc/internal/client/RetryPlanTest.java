package dev.podrpc.internal.client;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.internal.client.RetryPlan.Cause;
import dev.podrpc.internal.contract.MethodRules;
import dev.podrpc.internal.targets.RetryBudget;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class RetryPlanTest {
  private static final long TIMEOUT = SECONDS.toNanos(3);

  /**
   * Many calls share a budget. Their attempts fail at random moments, for random reasons, on a fake
   * clock.
   */
  @Property(tries = 300, seed = "1")
  void attemptsKeepToTheRulesAndTheBudget(@ForAll long seed) {
    Random random = new Random(seed);
    boolean idempotent = random.nextBoolean();
    MethodRules rules =
        new MethodRules(
            null,
            1 + random.nextInt(6),
            Duration.ofMillis(idempotent ? 100L * random.nextInt(3) : 0),
            0);
    RetryBudget budget = new RetryBudget();
    long start = random.nextLong();
    long now = start;
    int extra = 0;
    for (int calls = 1; calls <= 200; calls++) {
      long deadline = now + TIMEOUT;
      RetryPlan plan = new RetryPlan(rules, idempotent, now, deadline, budget, random::nextDouble);
      int sent = 1;
      int inFlight = 1;
      boolean mustStop = false;
      for (boolean over = false; !over; ) {
        long failsAt = now + random.nextLong(MILLISECONDS.toNanos(300));
        if (inFlight > 0 && failsAt - plan.nextAt() < 0) {
          now = failsAt;
          Cause cause =
              List.of(Cause.values())
                  .get(random.nextInt(3) > 0 ? random.nextInt(2) : random.nextInt(4));
          mustStop |=
              cause == Cause.STOP
                  || cause == Cause.FINAL
                  || (cause == Cause.MAY_HAVE_RUN && !idempotent);
          inFlight--;
          over = plan.failed(cause, now);
          assertThat(over || inFlight > 0 || plan.nextAt() - now >= MILLISECONDS.toNanos(50))
              .as("a retry waits")
              .isTrue();
          assertThat(!over || inFlight == 0 || cause == Cause.FINAL)
              .as("an attempt in flight is waited for")
              .isTrue();
        } else if (plan.nextAt() == deadline) {
          assertThat(inFlight).as("a call never waits for nothing").isPositive();
          over = true;
        } else {
          now = plan.nextAt();
          RetryPlan.Decision decision = plan.start(now);
          assertThat(mustStop).isFalse();
          assertThat(deadline - now).isPositive();
          over = plan.isOver();
          if (decision != RetryPlan.Decision.NO_BUDGET) {
            assertThat(decision == RetryPlan.Decision.HEDGE).isEqualTo(inFlight++ > 0);
            assertThat(inFlight == 1 || !rules.hedgeAfter().isZero()).isTrue();
            assertThat(++sent).isLessThanOrEqualTo(rules.maxAttempts());
            extra++;
          }
        }
      }
      assertThat(extra)
          .isLessThanOrEqualTo(calls / 5 + 10 + (int) NANOSECONDS.toSeconds(now - start) / 2);
    }
    assertThat(extra > 0).isEqualTo(rules.maxAttempts() > 1);
  }
}
