package dev.podrpc;

import dev.podrpc.internal.breaker.Admission;
import java.time.Duration;

/**
 * The target's breaker refused the call, and nothing was sent. It has no stack trace, which would
 * cost more than the rest of the refusal.
 */
public final class CircuitOpenException extends RpcException {
  private static final long serialVersionUID = 1L;

  private final long retryAfterNanos;

  CircuitOpenException(String method, String target, Admission.Rejection rejection) {
    super(method, target, rejection.cause(), false);
    retryAfterNanos = rejection.retryAfter();
  }

  /**
   * How long until the breaker lets a probe through. It is zero while the breaker waits for a probe
   * that is in flight. It is one cooldown while a health watch or an orchestrator holds the breaker
   * open, since nobody knows when that will end.
   */
  public Duration retryAfter() {
    return Duration.ofNanos(retryAfterNanos);
  }

  @Override
  String detail() {
    return "the breaker is open ("
        + super.detail()
        + "); retry after "
        + retryAfter().toMillis()
        + " ms";
  }
}
