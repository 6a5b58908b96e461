package dev.podrpc.internal.client;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One link of the chain that every call passes through. Each step does one job, and has the next
 * step do the rest. A step's work for one call runs on that call's {@link CallExecutor}, one task
 * at a time, so it needs no locks.
 */
interface CallStep {
  /** Work that a step has started. */
  interface Running {
    Running NOTHING = () -> {};

    /** Stops the work, and gives back all that it holds. Its outcome is then not reported. */
    void cancel();
  }

  /** {@code done} is given the outcome once, perhaps before this returns. */
  <R extends @Nullable Object> Running start(ClientCall<R> call, Consumer<Outcome<R>> done);
}
