package dev.podrpc.internal.server;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.podrpc.internal.wire.PodReport;
import java.util.List;
import java.util.stream.DoubleStream;

/** How busy one served queue is. It is worked out when it is asked for. */
record QueueLoad(ServedQueue queue, ServerCall.Shared shared) {
  /** A pod that starts nothing would otherwise have a load with no bound. */
  private static final double MAX = 100;

  /** What a server says of its queues' load when pods are looked for. */
  static PodReport.Load report(List<QueueLoad> queues) {
    List<RecentActivity> recent = queues.stream().map(each -> each.queue().activity()).toList();
    return new PodReport.Load(
        queues.stream().mapToDouble(QueueLoad::load).max().orElse(0),
        queues.stream().mapToLong(QueueLoad::running).sum(),
        queues.stream().mapToLong(QueueLoad::streams).sum(),
        recent.stream().mapToLong(RecentActivity::refused).sum(),
        NANOSECONDS.toMicros(RecentActivity.percentile(recent, 0.5)),
        NANOSECONDS.toMicros(RecentActivity.percentile(recent, 0.99)),
        NANOSECONDS.toMicros(queues.stream().mapToLong(QueueLoad::longestRunning).max().orElse(0)));
  }

  long streams() {
    return count(ServerCall.State.STREAMING);
  }

  /**
   * The share of the pod's scarcest thing that is in use. Use stops at the limit however much work
   * is offered, so while the pod refuses work, the load is how much is offered for each call it
   * starts.
   */
  double load() {
    ServerOptions options = shared.options();
    double used =
        DoubleStream.of(
                (double) (running() + count(ServerCall.State.WAITING)) / options.handlers(),
                (double) streams() / options.maxStreams(),
                (double) shared.memory().counted() / shared.memory().limit(),
                queue.methods().stream().mapToDouble(ServerMethod::shareOfLimits).max().orElse(0))
            .max()
            .orElseThrow();
    long refused = queue.activity().refused();
    double offered =
        refused == 0 ? 0 : 1 + (double) refused / Math.max(1, queue.activity().started());
    return Math.min(MAX, Math.max(used, offered));
  }

  private long running() {
    return queue.handlerQueue().places().activeHandlers();
  }

  /** Handlers that hang have no results, so the percentiles do not show them. */
  private long longestRunning() {
    long now = shared.scheduler().now();
    return queue.calls().stream()
        .filter(
            call ->
                call.state() == ServerCall.State.RUNNING
                    || call.state() == ServerCall.State.AWAITING_RESULT)
        .mapToLong(call -> now - call.startedAt())
        .max()
        .orElse(0);
  }

  private long count(ServerCall.State state) {
    return queue.calls().stream().filter(call -> call.state() == state).count();
  }
}
