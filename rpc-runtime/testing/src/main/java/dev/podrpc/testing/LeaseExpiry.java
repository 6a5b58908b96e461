package dev.podrpc.testing;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.qpid.server.model.Broker;
import org.apache.qpid.server.model.Queue;
import org.apache.qpid.server.model.VirtualHost;
import org.apache.qpid.server.model.VirtualHostNode;

/**
 * Deletes the queue of a pod's session keys once it has had no consumer for the time in its name.
 * RabbitMQ does that by itself, and Qpid has no such setting.
 */
final class LeaseExpiry implements AutoCloseable {
  private static final Pattern LEASE =
      Pattern.compile("podrpc\\.pods\\.v1\\.lease\\..*\\.(\\d{1,12})ms");

  private final Broker<?> broker;
  private final ScheduledExecutorService timer;
  private Map<Queue<?>, Long> idleSince = Map.of();

  LeaseExpiry(Broker<?> broker) {
    this.broker = broker;
    timer =
        Executors.newSingleThreadScheduledExecutor(
            task -> {
              Thread thread = new Thread(task, "embedded-broker-leases");
              thread.setDaemon(true);
              return thread;
            });
    Future<?> unused = timer.scheduleWithFixedDelay(this::sweep, 100, 100, MILLISECONDS);
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }

  private void sweep() {
    long now = System.nanoTime();
    Map<Queue<?>, Long> idle = new HashMap<>();
    for (VirtualHostNode<?> node : broker.getVirtualHostNodes()) {
      try {
        VirtualHost<?> host = node.getVirtualHost();
        if (host != null) {
          for (Queue<?> queue : host.getChildren(Queue.class)) {
            expireIfIdle(queue, now, idle);
          }
        }
      } catch (RuntimeException e) {
        // A test is deleting its virtual host, and the queues go with that.
      }
    }
    idleSince = idle;
  }

  private void expireIfIdle(Queue<?> queue, long now, Map<Queue<?>, Long> idle) {
    Matcher name = LEASE.matcher(queue.getName());
    if (name.matches() && queue.getConsumerCount() == 0) {
      long since = idleSince.getOrDefault(queue, now);
      idle.put(queue, since);
      if (now - since >= MILLISECONDS.toNanos(Long.parseLong(name.group(1)))) {
        queue.delete();
      }
    }
  }
}
