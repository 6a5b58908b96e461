package dev.podrpc.internal.breaker;

import org.jspecify.annotations.Nullable;

/**
 * The time that a breaker spends in one phase. Each change of phase makes a new object. A permit
 * reports to the object that issued it, and only the current object can move the breaker, so a
 * verdict from an earlier phase changes nothing.
 */
interface State {
  Phase phase();

  /** Returns null if the breaker has moved on, and the request must be put to its new state. */
  @Nullable Admission admit(Purpose purpose);

  /** Moves the breaker on if time alone calls for it. */
  default void refresh() {}

  default void callEnded(Verdict verdict, long duration) {}

  default void pingEnded(Verdict verdict) {}

  /**
   * The state once the target, which was gone since an instant, is back. A new one voids the
   * permits of this.
   */
  default State afterReturn(long goneSince) {
    return this;
  }

  /**
   * See {@link Permit#succeededLate}. It is called on the current state, under the breaker's lock.
   */
  default void lateSuccess(State issuer) {}
}
