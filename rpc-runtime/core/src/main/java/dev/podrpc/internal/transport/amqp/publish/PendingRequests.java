package dev.podrpc.internal.transport.amqp.publish;

import dev.podrpc.internal.thread.ByteBudget;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.Ending;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The requests of one publisher that have not ended. The limit on calls in flight bounds them. */
final class PendingRequests {
  private final Map<String, PendingRequest> byId = new ConcurrentHashMap<>();
  private final BlockingQueue<Outgoing> unwritten = new LinkedBlockingQueue<>();
  private final AtomicLong ids = new AtomicLong();

  private final ByteBudget buffer;

  PendingRequests(ByteBudget buffer) {
    this.buffer = buffer;
  }

  String nextId() {
    return Long.toString(ids.incrementAndGet(), Character.MAX_RADIX);
  }

  /** Adds a request. If there is no memory for it, this ends it and returns false. */
  boolean add(PendingRequest request, int bytes) {
    if (buffer.tryAcquire(bytes)) {
      byId.put(request.id(), request);
      return true;
    }
    buffer.acquire(bytes); // Ending the request releases them.
    request.end(new Ending.BufferFull(buffer.limit()));
    return false;
  }

  boolean anyIsSlow() {
    long now = System.nanoTime();
    return byId.values().stream().anyMatch(request -> request.isSlow(now));
  }

  Stream<String> queuesToExplain() {
    long now = System.nanoTime();
    return byId.values().stream().flatMap(request -> request.queueToExplain(now));
  }

  void releaseBytes(OutboundRequest content) {
    buffer.release(content.body().length);
  }

  /** The requests that wait for the writer. */
  BlockingQueue<Outgoing> unwritten() {
    return unwritten;
  }

  @Nullable PendingRequest find(@Nullable String correlationId) {
    return correlationId == null ? null : byId.get(correlationId);
  }

  void failAll(BrokerProblem problem) {
    byId.values().forEach(request -> request.fail(problem.text()));
  }

  /** As {@link #failAll}, apart from the streams that can wait for the next connection. */
  void connectionLost(BrokerProblem problem) {
    byId.values().stream()
        .filter(request -> !request.isResumable())
        .forEach(request -> request.fail(problem.text()));
  }

  void reconnected() {
    byId.values().forEach(PendingRequest::rejoin);
  }

  void remove(PendingRequest request, boolean written) {
    if (byId.remove(request.id()) != null && !written) {
      unwritten.remove(request);
    }
  }
}
