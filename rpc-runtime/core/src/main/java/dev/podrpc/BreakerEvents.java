package dev.podrpc;

import dev.podrpc.internal.breaker.Phase;
import dev.podrpc.internal.targets.Targets;
import dev.podrpc.internal.thread.Threads;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Logs transitions, and hands them to users' listeners, each on a thread of its own. */
final class BreakerEvents implements Targets.Listener, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(BreakerEvents.class);
  private static final int BACKLOG = 10_000;

  private record Listener(Consumer<BreakerTransition> body, ExecutorService thread) {}

  private final List<Listener> listeners;
  private final Telemetry telemetry;

  BreakerEvents(List<Consumer<BreakerTransition>> listeners, Telemetry telemetry) {
    this.listeners =
        listeners.stream()
            .map(body -> new Listener(body, Threads.pool("listener", 1, BACKLOG)))
            .toList();
    this.telemetry = telemetry;
  }

  @Override
  public void moved(String target, Phase from, Phase to, String cause) {
    log.atLevel(to == Phase.OPEN ? Level.WARN : Level.INFO)
        .log("The breaker of {} went from {} to {}: {}", target, from.label(), to.label(), cause);
    BreakerTransition transition =
        new BreakerTransition(target, BreakerState.of(from), BreakerState.of(to), cause);
    for (Listener listener : listeners) {
      try {
        listener.thread().execute(() -> tell(listener, transition));
      } catch (RejectedExecutionException e) {
        telemetry.transitionDropped();
      }
    }
  }

  @Override
  public void close() {
    listeners.forEach(listener -> listener.thread().shutdown());
  }

  private static void tell(Listener listener, BreakerTransition transition) {
    try {
      listener.body().accept(transition);
    } catch (RuntimeException e) {
      log.warn("A breaker listener failed on {}", transition, e);
    }
  }
}
