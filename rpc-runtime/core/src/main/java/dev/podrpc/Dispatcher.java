package dev.podrpc;

import dev.podrpc.internal.amqp.Incoming;
import dev.podrpc.internal.amqp.QueueSpec;
import dev.podrpc.internal.thread.Threads;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;

/** Takes the requests of one queue to a bounded pool of handlers. */
final class Dispatcher implements AutoCloseable {
  /** A message this small is routed on the connection's thread, so pings pass busy handlers. */
  private static final int SMALL_BYTES = 1024;

  private final Routes routes;
  private final Parts parts;
  private final ThreadPoolExecutor pool;
  private final int prefetch;
  private final Future<?> sweep;

  Dispatcher(Routes routes, Parts parts) {
    this.routes = routes;
    this.parts = parts;
    prefetch = parts.settings.prefetch(routes.perPod());
    // A new consumer has a fresh prefetch, while as many of the last one's may still be here.
    pool = Threads.pool("handler", parts.settings.handlers, 2 * prefetch);
    sweep = parts.ticker.every(Duration.ofMillis(250), this::dropPointless);
  }

  QueueSpec spec() {
    Settings settings = parts.settings;
    QueueSpec.Kind shared = settings.quorumQueues ? QueueSpec.Kind.QUORUM : QueueSpec.Kind.SHARED;
    // Acks that wait hold prefetch slots, so only as many wait as there are slots to spare.
    int ackBatch = Math.max(1, Math.min(prefetch - settings.handlers, settings.handlers / 4));
    return new QueueSpec(
        routes.queue(),
        routes.perPod() ? QueueSpec.Kind.PER_POD : shared,
        prefetch,
        ackBatch,
        settings.delayExchange,
        this::take);
  }

  /** Interrupts the handlers that still run. */
  @Override
  public void close() {
    sweep.cancel(false);
    pool.shutdownNow();
  }

  private void take(Incoming request) {
    Job job = new Job(request, routes, parts);
    if (request.body().length > SMALL_BYTES || job.route()) {
      try {
        pool.execute(job);
      } catch (RejectedExecutionException | OutOfMemoryError noRoomOrNoThread) {
        pool.remove(job);
        job.turnAway();
      }
    }
  }

  /** Frees the prefetch of requests that will not be started, even while every handler hangs. */
  private void dropPointless() {
    for (Runnable waiting : pool.getQueue()) {
      if (waiting instanceof Job job && job.isPointless() && pool.remove(job)) {
        job.drop();
      }
    }
  }
}
