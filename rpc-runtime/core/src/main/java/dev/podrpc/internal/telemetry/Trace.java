package dev.podrpc.internal.telemetry;

/** The trace that was current on one thread, to be made current on others. */
public interface Trace {
  Trace NONE = () -> () -> {};

  /** Makes it current, and returns what undoes that. */
  Runnable enter();

  default void run(Runnable task) {
    Runnable leave = enter();
    try {
      task.run();
    } finally {
      leave.run();
    }
  }
}
