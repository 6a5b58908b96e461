package dev.podrpc.internal.transport.amqp.consume;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.rabbitmq.client.AMQP;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.PodExchange;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import java.io.IOException;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.Future;

/**
 * Tells callers when a pod's own queue is served again, so that their breakers need not cool down.
 * A pod that has only just started says nothing. Only the reconnect loop's thread uses it.
 */
final class Comeback {
  /**
   * Callers may be reconnecting too, or may only now begin to listen. So it is said again, ever
   * less often.
   */
  private static final long FIRST_PAUSE_NANOS = MILLISECONDS.toNanos(100);

  private static final int REPEATS = 8;

  private final QueueSubscription queue;
  private final QueueSpec.Shared shared;
  private int consumers;
  private long lastServedAt;
  private long goneSince;
  private String occasion = "";
  private int said = REPEATS;
  private long nextAt;

  Comeback(QueueSubscription queue) {
    this.queue = queue;
    shared = queue.spec().shared();
  }

  void maintain(AmqpConnection connection) throws IOException {
    if (!queue.isConsuming()) {
      return;
    }
    long now = System.nanoTime();
    if (consumers > 0 && consumers != queue.consumersStarted()) {
      // A link that has gone silent is noticed only after a few heartbeats.
      goneSince = lastServedAt - shared.options().heartbeat().multipliedBy(3).toNanos();
      occasion = UUID.randomUUID().toString();
      said = 0;
      nextAt = now;
    }
    consumers = queue.consumersStarted();
    lastServedAt = now;
    if (said < REPEATS && now - nextAt >= 0) {
      nextAt = now + (FIRST_PAUSE_NANOS << said++);
      Future<?> unused = shared.scheduler().at(nextAt, shared.wake());
      shared
          .control()
          .announce(
              connection,
              PodExchange.BACK,
              new AMQP.BasicProperties.Builder()
                  .type(PodExchange.BACK)
                  .messageId(queue.spec().name())
                  .correlationId(occasion)
                  .headers(Map.of(WireHeaders.GONE_FOR, NANOSECONDS.toMillis(now - goneSince))));
    }
  }
}
