package dev.podrpc.internal.client;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.podrpc.internal.client.BuiltInCalls.Health;
import dev.podrpc.internal.health.HealthOptions;
import dev.podrpc.internal.targets.Targets;
import dev.podrpc.internal.thread.Scheduler;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;

/** Asks a target for its health at an interval, and holds its breaker open while that is bad. */
public final class HealthWatch {
  /** On a shared queue one report speaks for only one pod, and one timeout proves little. */
  private static final int BAD_IN_A_ROW = 3;

  private final String queue;
  private final boolean perPod;
  private final Client client;
  private final Targets targets;
  private final Scheduler scheduler;
  private final Invocation<Health> request;
  private final Future<?> schedule;
  private final AtomicBoolean asking = new AtomicBoolean();

  @GuardedBy("this")
  private int badInARow;

  @GuardedBy("this")
  private long lastFound;

  @GuardedBy("this")
  private boolean closed;

  /** Starts to watch the target that has this queue. */
  public HealthWatch(
      String queue,
      boolean perPod,
      HealthOptions options,
      Client client,
      Targets targets,
      Scheduler scheduler) {
    this.queue = queue;
    this.perPod = perPod;
    this.client = client;
    this.targets = targets;
    this.scheduler = scheduler;
    this.request = BuiltInCalls.health(queue, options.timeout());
    this.lastFound = targets.now();
    this.schedule = scheduler.every(options.interval(), this::askSoon);
    askSoon();
  }

  /** Stops watching, and ends this watch's hold if it has one. */
  public synchronized void close() {
    closed = true;
    schedule.cancel(false);
    release();
  }

  private void askSoon() {
    if (asking.compareAndSet(false, true)) {
      scheduler.inBackground(this::ask);
    }
  }

  private void ask() {
    Future<?> unused =
        client
            .caller()
            .callAsync(request)
            .exceptionally(failure -> Health.UNKNOWN)
            .thenAccept(this::judge);
  }

  private synchronized void judge(Health finding) {
    asking.set(false);
    long now = targets.now();
    if (finding != Health.NO_QUEUE && finding != Health.NOT_ASKED) {
      lastFound = now;
    }
    if (closed || (perPod && now - lastFound > targets.idleTime().toNanos())) {
      close(); // Nobody tells a watch that its pod has gone for good, so it ends by itself.
    } else if (finding == Health.HEALTHY) {
      badInARow = 0;
      release();
    } else if (finding == Health.DEGRADED
        || finding == Health.NO_ANSWER
        || (finding == Health.NO_QUEUE && !client.justReconnected())) {
      badInARow = Math.min(BAD_IN_A_ROW, badInARow + 1);
      if (finding == Health.DEGRADED && perPod) {
        hold("the pod reports that it is degraded");
      } else if (badInARow == BAD_IN_A_ROW) {
        hold(BAD_IN_A_ROW + " checks in a row were degraded or unanswered");
      }
    }
  }

  private void hold(String reason) {
    targets.hold(queue, this, "health: " + reason);
  }

  private void release() {
    targets.release(queue, this, "health: released");
  }
}
