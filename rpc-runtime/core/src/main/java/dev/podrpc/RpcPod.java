package dev.podrpc;

import dev.podrpc.internal.wire.PodReport;
import dev.podrpc.internal.wire.Text;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Objects;

/**
 * What one pod said of itself, from {@link RpcRuntime#describe}. It is immutable. "Recently" means
 * in the last 10 to 20 seconds. A pod of podrpc 0.2.0 gives only its id, its service and its state,
 * and its numbers are all zero.
 */
public final class RpcPod {
  private final PodReport report;
  private final PodReport.Load load;

  RpcPod(PodReport report) {
    this.report = report;
    load = Objects.requireNonNullElse(report.load(), new PodReport.Load(0, 0, 0, 0, 0, 0, 0));
  }

  /** Empty if the pod has none. */
  public String hostId() {
    return report.hostId();
  }

  /** The name that its runtime was given. */
  public String service() {
    return report.service();
  }

  /** {@code healthy}, {@code degraded} or {@code draining}. */
  public String state() {
    return report.status();
  }

  /**
   * The highest {@code podrpc_server_load} of its queues: 0 when idle, 1 when full, and more under
   * overload.
   */
  public double load() {
    return load.level();
  }

  /** How many handlers are running, or have a future that has not completed. */
  public long handlers() {
    return load.handlers();
  }

  /** How many calls have an open stream. */
  public long streams() {
    return load.streams();
  }

  /** How many session keys it owns. */
  public int sessions() {
    return report.keyCount();
  }

  /** How many requests it has recently refused as {@code OVERLOADED}. */
  public long refusals() {
    return load.refusals();
  }

  /** The median time that its handlers have recently taken. It is up to a quarter too high. */
  public Duration medianLatency() {
    return Duration.of(load.p50(), ChronoUnit.MICROS);
  }

  /** As {@link #medianLatency}, for the 99th percentile. */
  public Duration p99Latency() {
    return Duration.of(load.p99(), ChronoUnit.MICROS);
  }

  /** For how long its oldest unfinished handler has been running. Streams do not count. */
  public Duration longestRunning() {
    return Duration.of(load.longestRunning(), ChronoUnit.MICROS);
  }

  @Override
  public String toString() {
    return "RpcPod[" + Text.quote(hostId()) + " " + Text.oneLine(state()) + ", " + load + "]";
  }
}
