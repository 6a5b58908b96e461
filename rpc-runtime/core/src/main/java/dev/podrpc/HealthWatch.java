package dev.podrpc;

import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.wire.Route;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** Asks a target for its health at an interval, and holds its breaker open while that is bad. */
final class HealthWatch implements RpcHealth.Watch {
  /** One pod of a shared queue speaks for itself alone, and one silence proves little. */
  private static final int BAD_IN_A_ROW = 3;

  private final RpcRuntime runtime;
  private final Parts parts;
  private final RpcTarget target;
  private final TargetControl control;
  private final Future<?> schedule;
  private final AtomicBoolean asking = new AtomicBoolean();
  private int bad;
  private long lastFound;
  private boolean closed;

  HealthWatch(RpcRuntime runtime, Parts parts, RpcTarget target) {
    this.runtime = runtime;
    this.parts = parts;
    this.target = target;
    this.control = runtime.targetControl("health");
    this.lastFound = parts.clock.getAsLong();
    this.schedule = parts.ticker.every(parts.settings.healthInterval, this::askSoon);
    askSoon();
  }

  @Override
  public synchronized void close() {
    closed = true;
    schedule.cancel(false);
    control.release(target);
  }

  private void askSoon() {
    if (asking.compareAndSet(false, true)) {
      parts.callbacks.execute(this::ask);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void ask() {
    RpcRequest request =
        RpcRequest.of(target.queue(), Route.HEALTH.verb(), Route.HEALTH.path())
            .withTimeout(parts.settings.healthTimeout);
    try {
      runtime
          .sendRequest(new RawCall(request, Purpose.HEALTH))
          .future(CompletableFuture::failedFuture)
          .whenComplete(this::judge);
    } catch (RuntimeException e) {
      judge(null, e);
    }
  }

  private synchronized void judge(@Nullable RpcResponse response, @Nullable Throwable failure) {
    asking.set(false);
    long now = parts.clock.getAsLong();
    boolean missing = failure instanceof TargetUnavailableException;
    if (!missing && !(failure instanceof CircuitOpenException)) {
      lastFound = now;
    }
    if (closed
        || (target.isPerPod() && now - lastFound > parts.settings.breakerIdleTime.toNanos())) {
      close(); // Pods come and go for ever, and nobody tells their watchers.
    } else if (response != null && response.statusCode() < 500) {
      // A 404 comes from a service that has no checks, as Go's have none.
      bad = 0;
      control.release(target);
    } else if (response != null
        || failure instanceof RpcTimeoutException
        || (missing && !parts.justReconnected())) {
      bad = Math.min(BAD_IN_A_ROW, bad + 1);
      if (response != null && target.isPerPod()) {
        control.holdOpen(target, "the pod reports that it is degraded");
      } else if (bad == BAD_IN_A_ROW) {
        control.holdOpen(target, BAD_IN_A_ROW + " checks in a row were degraded or unanswered");
      }
    }
  }
}
