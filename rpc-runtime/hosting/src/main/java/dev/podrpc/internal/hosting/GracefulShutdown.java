package dev.podrpc.internal.hosting;

import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcServer;
import dev.podrpc.RpcSessions;
import dev.podrpc.RpcSubscription;
import dev.podrpc.generated.Binding;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Leaves the shared queues, gives the pod's sessions a grace period in which to end, and closes.
 */
public final class GracefulShutdown {
  private static final Logger log = LoggerFactory.getLogger(GracefulShutdown.class);
  private static final Duration WAIT_FOR_SESSIONS = Duration.ofSeconds(20);
  private static final long POLL_MILLIS = 50;

  private final @Nullable Duration gracePeriod;
  private final List<BooleanSupplier> conditions = new CopyOnWriteArrayList<>();

  /** With no grace period, there is one only if there is something to wait for. */
  public GracefulShutdown(@Nullable Duration gracePeriod) {
    if (gracePeriod != null && gracePeriod.isNegative()) {
      throw new IllegalArgumentException("podrpc.server.grace-period is negative");
    }
    this.gracePeriod = gracePeriod;
  }

  /** The grace period ends early once all such conditions hold. */
  public void waitFor(BooleanSupplier isDrained) {
    conditions.add(isDrained);
  }

  /** A key that the pod owns is a session that it holds. */
  public void waitForKeys(RpcRuntime runtime, ContractType contract, Binding binding) {
    if (binding.handlers().stream()
        .map(each -> each.descriptor().key())
        .anyMatch(key -> key != null && key.kind().isSession())) {
      RpcSessions sessions = runtime.sessions(contract.type());
      waitFor(() -> sessions.keys().isEmpty());
    }
  }

  public void drainAndClose(RpcServer server) {
    try (server) {
      server.drain();
      Duration grace =
          Objects.requireNonNullElse(
              gracePeriod, conditions.isEmpty() ? Duration.ZERO : WAIT_FOR_SESSIONS);
      log.info(
          "Left the shared queues. This pod's own queues stay open for at most {} ms",
          grace.toMillis());
      long end = System.nanoTime() + grace.toNanos();
      while (end - System.nanoTime() > 0 && !holdsNoSessions(server)) {
        Thread.sleep(POLL_MILLIS);
      }
      if (!conditions.isEmpty() && !holdsNoSessions(server)) {
        log.warn("The grace period has ended, and this pod closes with sessions still open");
      }
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  /**
   * Starts to close some subscriptions, and empties the list. They close at the same time, since
   * each may take the whole close timeout.
   */
  public static CompletableFuture<Void> close(List<RpcSubscription> open) {
    CompletableFuture<?>[] closing =
        open.stream()
            .map(
                each ->
                    CompletableFuture.runAsync(
                        each::close, task -> new Thread(task, "podrpc-unsubscribe").start()))
            .toArray(CompletableFuture<?>[]::new);
    open.clear();
    return CompletableFuture.allOf(closing);
  }

  /** A request from a shared queue that is still running may yet start a session. */
  private boolean holdsNoSessions(RpcServer draining) {
    try {
      return !conditions.isEmpty()
          && draining.isDrained()
          && conditions.stream().allMatch(BooleanSupplier::getAsBoolean);
    } catch (RuntimeException e) {
      log.warn("A DrainCondition failed: {}", e.toString());
      return false;
    }
  }
}
