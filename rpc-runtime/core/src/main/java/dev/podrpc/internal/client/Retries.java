package dev.podrpc.internal.client;

import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.targets.Targets;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** What the calls of one runtime share in order to make further attempts. */
final class Retries {
  private final Targets targets;
  private final ClientMetrics metrics;

  // Calls that wait for a retry have no request that closing would fail. They leave when they end.
  private final Set<ClientCall<?>> planned = ConcurrentHashMap.newKeySet();
  private volatile boolean closed;

  Retries(Targets targets, ClientMetrics metrics) {
    this.targets = targets;
    this.metrics = metrics;
  }

  /** Returns null if the call makes only one attempt. */
  @Nullable RetryPlan plan(ClientCall<?> call, CallRequest<?> request) {
    CallSpec<?> spec = request.spec();
    if (spec.rules().maxAttempts() == 1) {
      return null;
    }
    planned.add(call);
    return new RetryPlan(
        spec.rules(),
        spec.idempotent(),
        System.nanoTime(),
        request.deadline(),
        targets.get(spec.queue, spec.breakerKey()).retryBudget(),
        () -> ThreadLocalRandom.current().nextDouble());
  }

  void ended(ClientCall<?> call) {
    planned.remove(call);
  }

  void decided(MethodName method, RetryPlan.Decision decision) {
    metrics.count(
        switch (decision) {
          case RETRY -> "podrpc.client.retries";
          case HEDGE -> "podrpc.client.hedges";
          case NO_BUDGET -> "podrpc.client.retry.budget.exhausted";
        },
        method);
  }

  boolean isClosed() {
    return closed;
  }

  void close() {
    closed = true;
    planned.forEach(ClientCall::wake);
  }
}
