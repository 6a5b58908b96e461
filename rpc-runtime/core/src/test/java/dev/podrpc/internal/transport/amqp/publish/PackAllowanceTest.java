package dev.podrpc.internal.transport.amqp.publish;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PackAllowanceTest {
  private final PackAllowance allowance = new PackAllowance(0);
  private long now;

  private int limitAfter(int millis, int ended) {
    allowance.onEnded(ended);
    now += MILLISECONDS.toNanos(millis);
    return allowance.limit(now);
  }

  @Test
  void aBurstGetsTheLeastHoweverFastItIsAnswered() {
    assertThat(limitAfter(99, 100_000)).isEqualTo(128);
  }

  @Test
  void aLastingLoadThatIsAnsweredDoublesItUpToABound() {
    assertThat(IntStream.range(0, 5).map(period -> limitAfter(100, 5000)))
        .containsExactly(256, 512, 1024, 1024, 1024);
  }

  @Test
  void itFallsBackWhenThePodsDoNotKeepUp() {
    assertThat(limitAfter(100, 128)).isEqualTo(256);
    assertThat(limitAfter(100, 255)).isEqualTo(128);
  }

  @Test
  void itFallsBackAfterAPauseInTheLoad() {
    assertThat(limitAfter(100, 5000)).isEqualTo(256);
    assertThat(limitAfter(200, 5000)).isEqualTo(128);
  }
}
