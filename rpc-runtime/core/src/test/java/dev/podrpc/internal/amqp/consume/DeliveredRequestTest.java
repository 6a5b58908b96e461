package dev.podrpc.internal.amqp.consume;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DeliveredRequestTest {
  @ParameterizedTest(name = "{3}")
  @CsvSource({
    "10000, 11001, 2000, a plausible wait is subtracted",
    "10000, 9000, 3000, the sender's clock is ahead",
    "10000, 70000, 3000, the sender's clock is behind",
    "-1, 10000, 3000, no send time came"
  })
  void aRequestIsNeverDroppedOnAnotherMachinesClock(
      long sentAt, long now, long left, String situation) {
    assertThat(DeliveredRequest.millisLeft(3000, sentAt, now)).as(situation).isEqualTo(left);
  }
}
