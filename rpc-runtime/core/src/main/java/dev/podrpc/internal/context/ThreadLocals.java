package dev.podrpc.internal.context;

import io.micrometer.context.ContextSnapshotFactory;
import java.util.concurrent.Executor;

/**
 * Carries the thread-locals that are registered with Micrometer's context-propagation, if that is
 * present.
 */
public final class ThreadLocals {
  private static final boolean IS_PRESENT = isPresent();

  private ThreadLocals() {}

  /**
   * Returns what runs tasks, on whichever thread calls it, with the values that this thread has
   * now.
   */
  public static Executor capture() {
    return IS_PRESENT ? Snapshots.capture() : Runnable::run;
  }

  private static boolean isPresent() {
    try {
      Snapshots.capture();
      return true;
    } catch (LinkageError absent) {
      return false;
    }
  }

  /** Only this class names the library. */
  private static final class Snapshots {
    private static final ContextSnapshotFactory FACTORY = ContextSnapshotFactory.builder().build();

    static Executor capture() {
      return FACTORY.captureAll().wrapExecutor(Runnable::run);
    }
  }
}
