package dev.podrpc.chaos;

import java.lang.management.ManagementFactory;

/** What a JVM holds. Threads of pools are left out: they are bounded, and go when idle. */
record Footprint(long threads, long heapBytes) {
  static Footprint take() {
    System.gc();
    return new Footprint(
        Thread.getAllStackTraces().keySet().stream()
            .filter(
                thread -> thread.getName().matches("(podrpc-(?!handler|callback)|AMQP|RabbitMQ).*"))
            .count(),
        ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
  }

  boolean isBackAt(Footprint baseline) {
    return threads <= baseline.threads && heapBytes <= baseline.heapBytes + (4 << 20);
  }

  @Override
  public String toString() {
    return threads + " threads, " + (heapBytes >> 10) + " KiB";
  }
}
