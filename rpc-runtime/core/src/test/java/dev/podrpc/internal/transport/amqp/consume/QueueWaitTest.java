package dev.podrpc.internal.transport.amqp.consume;

import static dev.podrpc.internal.transport.amqp.consume.QueueWait.Arrival.AFTER_PAUSE;
import static dev.podrpc.internal.transport.amqp.consume.QueueWait.Arrival.AGAIN;
import static dev.podrpc.internal.transport.amqp.consume.QueueWait.Arrival.BUSY;
import static dev.podrpc.internal.transport.amqp.consume.QueueWait.Arrival.IDLE;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class QueueWaitTest {
  private static final long TIMEOUT = 3000;

  private final QueueWait wait = new QueueWait();
  private long now = 1_000_000_000;

  @ParameterizedTest
  @ValueSource(longs = {0, -2000, 2000, -600_000, 600_000})
  void oneRequestToAnIdleConsumerRevealsTheSkewForLaterWaits(long skew) {
    assertThat(arrive("a", skew, 0, IDLE)).isZero();
    now += 10_000;

    assertThat(arrive("a", skew, 1500, BUSY)).isEqualTo(1499);
  }

  @Test
  void aWaitOfTheWholeTimeoutIsNotTakenForSkew() {
    assertThat(arrive("a", 0, TIMEOUT + 50, BUSY)).isGreaterThan(TIMEOUT);
  }

  @Test
  void aNewSenderAtABusyPodWaitedNoLongerThanTheRequestAheadOfIt() {
    arrive("right", 0, 100, BUSY);

    assertThat(arrive("behind", -2000, 100, BUSY)).isLessThanOrEqualTo(100);
  }

  @Test
  void aWaitThatTheBrokerWouldNotHaveAllowedIsSkew() {
    assertThat(arrive("a", -600_000, 0, BUSY)).isZero();
  }

  @Test
  void timeThatThePodSpentPausedIsAWait() {
    arrive("a", 0, 0, IDLE);
    now += 12_000;

    assertThat(arrive("a", 0, 11_000, AFTER_PAUSE)).isGreaterThan(TIMEOUT);
  }

  @Test
  void aRedeliveredRequestKeepsItsAge() {
    arrive("a", 0, 0, IDLE);

    assertThat(arrive("a", 0, 2000, AGAIN)).isEqualTo(1999);
  }

  @Test
  void oneRequestThatWasHeldUpDoesNotChangeTheSkewButAClockThatWasSetDoes() {
    arrive("a", 0, 0, IDLE);
    now += 5000;
    arrive("a", -2000, 0, IDLE);
    assertThat(arrive("a", 0, 2500, BUSY)).isEqualTo(2499);

    for (int i = 0; i < 2; i++) {
      now += 5000;
      arrive("a", -2000, 0, IDLE);
    }

    assertThat(arrive("a", -2000, 500, BUSY)).isEqualTo(499);
  }

  private long arrive(String sender, long skew, long waited, QueueWait.Arrival arrival) {
    return wait.estimate(sender, now - waited + skew, now, TIMEOUT, arrival);
  }
}
