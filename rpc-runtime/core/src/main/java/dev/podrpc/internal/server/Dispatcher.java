package dev.podrpc.internal.server;

import dev.podrpc.internal.amqp.consume.InboundRequest;
import dev.podrpc.internal.amqp.consume.QueueSpec;
import dev.podrpc.internal.thread.BoundedExecutor;
import dev.podrpc.internal.thread.Scheduler;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.Function;

/** Takes the requests of one queue to its handlers, and limits how many of them run at once. */
final class Dispatcher implements AutoCloseable {
  /** A request this small is routed as it arrives, so that pings do not wait for a handler. */
  private static final int SMALL_BYTES = 1024;

  private final Function<InboundRequest, ServerCall> newCall;
  private final BoundedExecutor<ServerCall> handlers;
  private final int maxWaiting;
  private final QueueSpec spec;
  private final Future<?> sweep;

  Dispatcher(
      Router router,
      ServerOptions options,
      Function<InboundRequest, ServerCall> newCall,
      Executor threads,
      Scheduler scheduler) {
    this.newCall = newCall;
    handlers = new BoundedExecutor<>(options.handlers(), threads, ServerCall::refuseForLackOfRoom);
    int prefetch = options.prefetch(router.perPod());
    // A new consumer gets a full prefetch, and as many requests may be left from the last one.
    maxWaiting = 2 * prefetch;
    QueueSpec.Kind shared = options.quorumQueues() ? QueueSpec.Kind.QUORUM : QueueSpec.Kind.SHARED;
    // A request that waits for its ack still counts against the prefetch, so a batch of acks must
    // fit in the part of the prefetch that the handlers do not need.
    int ackBatch = Math.max(1, Math.min(prefetch - options.handlers(), options.handlers() / 4));
    spec =
        new QueueSpec(
            router.queue(),
            router.perPod() ? QueueSpec.Kind.PER_POD : shared,
            prefetch,
            ackBatch,
            options.delayExchange(),
            this::receive);
    sweep = scheduler.every(Duration.ofMillis(250), this::dropUnwanted);
  }

  QueueSpec spec() {
    return spec;
  }

  /** Forgets the requests that have not started. The broker has taken them back. */
  @Override
  public void close() {
    sweep.cancel(false);
    handlers.removeIf(call -> true);
  }

  private void receive(InboundRequest request) {
    ServerCall call = newCall.apply(request);
    if (request.body().length <= SMALL_BYTES && !call.route()) {
      return;
    }
    if (handlers.waiting() >= maxWaiting) {
      call.refuseForLackOfRoom();
    } else {
      handlers.submit(call);
    }
  }

  /** Frees the prefetch of requests that will never start, even while every handler is busy. */
  private void dropUnwanted() {
    handlers.removeIf(ServerCall::isUnwanted).forEach(ServerCall::drop);
  }
}
