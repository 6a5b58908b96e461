package dev.podrpc.internal.thread;

import java.time.Duration;

/**
 * Notices when this whole process did not run, because of a long garbage collection, a CPU limit or
 * a SIGSTOP. It does so by seeing a timer run late.
 */
final class PauseDetector {
  static final Duration PERIOD = Duration.ofMillis(100);

  private final StallLog pauses = new StallLog();
  private volatile long nextTick = System.nanoTime() + PERIOD.toNanos();

  /**
   * The nanoseconds for which the process has been paused since a {@link System#nanoTime} instant.
   */
  long nanosSince(long instant) {
    // After a pause, other threads may run before the timer does.
    return StallLog.overlap(nextTick, System.nanoTime(), instant) + pauses.nanosSince(instant);
  }

  void tick() {
    long now = System.nanoTime();
    pauses.add(nextTick, now);
    nextTick = now + PERIOD.toNanos();
  }
}
