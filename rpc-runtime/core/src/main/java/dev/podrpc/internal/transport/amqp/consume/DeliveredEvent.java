package dev.podrpc.internal.transport.amqp.consume;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.EventDelivery;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Future;

/** The ways in which a delivered event can end, other than with its ack. */
record DeliveredEvent(DeliveredRequest request, String source, Intake intake)
    implements EventDelivery {
  private static final long RETRY_NANOS = SECONDS.toNanos(1);

  @Override
  public int retries() {
    long counted = WireHeaders.number(request.properties().getHeaders(), WireHeaders.RETRIES);
    return (int) Math.max(0, Math.min(1_000_000, counted));
  }

  @Override
  public void retryAfter(Duration delay) {
    long dueAt = System.currentTimeMillis() + delay.toMillis();
    store(
        delay,
        Map.of(WireHeaders.RETRIES, retries() + 1L, WireHeaders.DUE_AT, dueAt),
        request.delayAck(),
        false);
  }

  @Override
  public void keepAsFailed(String reason) {
    store(
        Duration.ZERO,
        Map.of(WireHeaders.FAILURE, reason, WireHeaders.FAILED_AT, System.currentTimeMillis()),
        request.delayAck(),
        false);
  }

  /** It keeps trying until the broker has the copy, or has taken the original back. */
  private void store(
      Duration delay, Map<String, Object> headers, Runnable done, boolean wasRefused) {
    Scheduler scheduler = intake.spec().shared().scheduler();
    Runnable again =
        () -> {
          Future<?> unused =
              scheduler.at(scheduler.now() + RETRY_NANOS, () -> store(delay, headers, done, true));
        };
    intake.requeuer().add(new Requeuer.Waiting(request, delay, headers, done, again), wasRefused);
  }
}
