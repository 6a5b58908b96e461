package dev.podrpc.chaos;

import static org.awaitility.Awaitility.await;

import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * What a JVM holds.
 *
 * @param threads all threads of the runtime and of the AMQP client
 * @param pooled those among them that belong to pools, and should end when they are idle
 */
record Footprint(long threads, long pooled, long heapBytes) {
  /** Periodic work and the call that asks for the footprint can each keep a thread or two. */
  private static final int POOLED_WHEN_IDLE = 4;

  static Footprint take() {
    System.gc();
    // Both counts come from one list, since a pool can start a thread at any moment.
    List<String> names = Thread.getAllStackTraces().keySet().stream().map(Thread::getName).toList();
    return new Footprint(
        count(names, "(podrpc-|AMQP|RabbitMQ).*"),
        count(names, "podrpc-(handler|callback|background).*"),
        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
  }

  /** Waits for the pools to shrink. */
  static Footprint whenIdle(Callable<Footprint> take) {
    return await()
        .atMost(Duration.ofSeconds(40))
        .pollInterval(Duration.ofSeconds(1))
        .until(take, now -> now.pooled <= POOLED_WHEN_IDLE);
  }

  boolean isBackAt(Footprint baseline) {
    return pooled <= POOLED_WHEN_IDLE
        && threads - pooled <= baseline.threads - baseline.pooled
        && heapBytes <= baseline.heapBytes + (4 << 20);
  }

  @Override
  public String toString() {
    return "%d threads (%d in pools), %d KiB".formatted(threads, pooled, heapBytes >> 10);
  }

  private static long count(List<String> names, String pattern) {
    return names.stream().filter(name -> name.matches(pattern)).count();
  }
}
