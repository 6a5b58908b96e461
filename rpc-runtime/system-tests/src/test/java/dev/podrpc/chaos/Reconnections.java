package dev.podrpc.chaos;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.podrpc.RpcRuntime;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;

/** Notes when a runtime has all its connections again. */
final class Reconnections {
  private volatile long latest;
  private boolean wasConnected;

  Reconnections(RpcRuntime runtime, ScheduledExecutorService timer) {
    Future<?> unused =
        timer.scheduleWithFixedDelay(
            () -> note(!runtime.health().connections().containsValue(false)), 0, 20, MILLISECONDS);
  }

  /** In milliseconds since the epoch, so that another process can compare it. */
  long latest() {
    return latest;
  }

  private void note(boolean isConnected) {
    if (isConnected && !wasConnected) {
      latest = System.currentTimeMillis();
    }
    wasConnected = isConnected;
  }
}
