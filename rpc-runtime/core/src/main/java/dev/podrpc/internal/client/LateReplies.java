package dev.podrpc.internal.client;

import dev.podrpc.internal.thread.Scheduler;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Listens for the replies of calls that gave up before their method's own timeout. */
final class LateReplies {
  /** A few are enough to judge a target. */
  private static final int MAX_WATCHED = 1000;

  private final Scheduler scheduler;
  private final Map<String, CompletableFuture<Optional<byte[]>>> watched =
      new ConcurrentHashMap<>();

  private volatile boolean closed;

  LateReplies(Scheduler scheduler) {
    this.scheduler = scheduler;
  }

  /**
   * Returns the reply to a request, which is empty if none comes by an instant. Returns null if too
   * many are being watched.
   */
  @Nullable CompletableFuture<Optional<byte[]>> watch(String correlationId, long until) {
    if (closed || watched.size() >= MAX_WATCHED) {
      return null;
    }
    CompletableFuture<Optional<byte[]>> reply = new CompletableFuture<>();
    watched.put(correlationId, reply);
    Future<?> timer = scheduler.at(until, () -> reply.complete(Optional.empty()));
    Future<?> unused =
        reply.whenComplete(
            (message, cancelled) -> {
              watched.remove(correlationId);
              timer.cancel(false);
            });
    return reply;
  }

  /** Stops waiting, since the timers are about to stop. */
  void close() {
    closed = true;
    watched.values().forEach(reply -> reply.complete(Optional.empty()));
  }

  void arrived(@Nullable String correlationId, byte[] message) {
    CompletableFuture<Optional<byte[]>> reply =
        correlationId == null ? null : watched.get(correlationId);
    if (reply != null) {
      reply.complete(Optional.of(message));
    }
  }
}
