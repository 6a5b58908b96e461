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

  CircuitOpenException(String method, String target, Admission.Refusal refusal) {
    super(method, target, refusal.cause(), true, false);
    retryAfterNanos = refusal.retryAfter();
  }

  /**
   * The time until a probe may go. It is zero where that depends on a probe in flight, and one
   * cooldown where health or readiness holds the breaker open.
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
