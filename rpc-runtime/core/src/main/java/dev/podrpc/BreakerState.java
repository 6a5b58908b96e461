package dev.podrpc;

import dev.podrpc.internal.breaker.Phase;

/** The state of a breaker. */
public enum BreakerState {
  /** Calls pass. */
  CLOSED,
  /** Calls are refused. */
  OPEN,
  /** Probes pass, and decide what comes next. */
  HALF_OPEN;

  static BreakerState of(Phase phase) {
    return valueOf(phase.name());
  }
}
