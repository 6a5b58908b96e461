package dev.podrpc.internal.breaker;

import java.util.function.LongSupplier;

/** The breaker of one target. A closed or open one issues and refuses without a lock. */
public final class Breaker {
  /** Hears of each change, in order, under the breaker's lock. It must not block. */
  public interface Listener {
    void moved(Phase from, Phase to, String cause);
  }

  final Rules rules;
  final AnswerOrder answers = new AnswerOrder();
  private final LongSupplier clock;
  private final Listener listener;
  private volatile State state;
  private String lastReturn = "";

  /** {@code clock} gives monotonic nanoseconds. */
  public Breaker(Rules rules, LongSupplier clock, Listener listener) {
    this.rules = rules;
    this.clock = clock;
    this.listener = listener;
    this.state = new Closed(this);
  }

  public Admission admit(Purpose purpose) {
    while (true) {
      Admission admission = state.admit(purpose);
      if (admission != null) {
        return admission;
      }
    }
  }

  public Phase phase() {
    state.refresh();
    return state.phase();
  }

  /** Opens the breaker until {@link #release}, whatever time passes. */
  public synchronized void hold(String cause) {
    move(state, new Held(this, cause), cause);
  }

  /** Ends a hold. The breaker is then half-open: only a probe can close it. */
  public synchronized void release(String cause) {
    if (state instanceof Held) {
      move(state, new HalfOpen(this, rules.cooldown(), true), cause);
    }
  }

  /**
   * The target was unreachable, from at most {@code goneFor} nanoseconds ago, and is back. What
   * failed in that time no longer counts. Only the first call for each {@code occasion} has any
   * effect.
   */
  public synchronized void targetReturned(String occasion, long goneFor) {
    if (!occasion.equals(lastReturn)) {
      lastReturn = occasion;
      move(state, state.afterReturn(now() - goneFor), "the pod has reconnected");
    }
  }

  /** A request that {@code issuer} counted as timed out has succeeded after all. */
  synchronized void lateSuccess(State issuer) {
    state.lateSuccess(issuer);
  }

  long now() {
    return clock.getAsLong();
  }

  boolean isIn(State candidate) {
    return state == candidate;
  }

  synchronized void move(State from, State to, String cause) {
    if (state == from) {
      state = to;
      if (from.phase() != to.phase()) {
        listener.moved(from.phase(), to.phase(), cause);
      }
    }
  }
}
