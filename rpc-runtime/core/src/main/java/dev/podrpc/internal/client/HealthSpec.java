package dev.podrpc.internal.client;

import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.wire.Envelopes;
import dev.podrpc.internal.wire.Reply;
import dev.podrpc.internal.wire.Route;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;

/** Asks a target for its health. */
final class HealthSpec extends CallSpec<HealthSpec.Finding> {
  private static final MethodName NAME = new MethodName("RpcRuntime", "watchHealth");

  /** What one request found out. */
  enum Finding {
    HEALTHY,
    DEGRADED,
    NO_ANSWER,
    NO_QUEUE,
    /** The breaker is cooling down, so nothing was sent. */
    NOT_ASKED,
    /** The request failed for a reason that says nothing about the target. */
    UNKNOWN
  }

  HealthSpec(String queue, Duration timeout) {
    super(NAME, queue, Purpose.HEALTH, timeout, null);
  }

  @Override
  byte[] encode(Envelopes envelopes, String serviceName, String requestId) {
    return envelopes.request(
        Route.HEALTH.verb(), Route.HEALTH.path(), serviceName, requestId, null);
  }

  /** A 404 comes from a service that has no health checks, such as one written in Go. */
  @Override
  Finding decode(Reply reply) {
    return reply.statusCode() < 500 ? Finding.HEALTHY : Finding.DEGRADED;
  }

  @Override
  boolean idempotent() {
    return true;
  }

  /** A failure is a finding too, so it is returned as the result. */
  @Override
  CompletionStage<Finding> fallback(Outcome.Failed<Finding> failed, Map<String, String> headers) {
    return CompletableFuture.completedFuture(findingOf(failed.failure()));
  }

  private static Finding findingOf(Failure failure) {
    if (failure instanceof Failure.Timeout) {
      return Finding.NO_ANSWER;
    }
    if (failure instanceof Failure.TargetUnavailable) {
      return Finding.NO_QUEUE;
    }
    return failure instanceof Failure.CircuitOpen ? Finding.NOT_ASKED : Finding.UNKNOWN;
  }
}
