package dev.podrpc.internal.amqp.publish;

import dev.podrpc.internal.amqp.BrokerProblem;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The requests of one publisher that have not ended. The limit on calls in flight bounds them. */
final class PendingRequests {
  private final Map<String, PendingRequest> byId = new ConcurrentHashMap<>();
  private final BlockingQueue<PendingRequest> unwritten = new LinkedBlockingQueue<>();
  private final AtomicLong ids = new AtomicLong();

  PendingRequest add(OutboundRequest content, Consumer<TransportEvent> listener) {
    String id = Long.toString(ids.incrementAndGet(), Character.MAX_RADIX);
    PendingRequest request = new PendingRequest(id, content, listener, this);
    byId.put(id, request);
    return request;
  }

  /** The requests that wait for the writer. */
  BlockingQueue<PendingRequest> unwritten() {
    return unwritten;
  }

  @Nullable PendingRequest find(@Nullable String correlationId) {
    return correlationId == null ? null : byId.get(correlationId);
  }

  void failAll(BrokerProblem problem) {
    byId.values().forEach(request -> request.fail(problem.text()));
  }

  void remove(PendingRequest request, boolean written) {
    byId.remove(request.id());
    if (!written) {
      unwritten.remove(request);
    }
  }
}
