package dev.podrpc;

import dev.podrpc.internal.breaker.Phase;
import dev.podrpc.internal.targets.Targets;
import dev.podrpc.internal.thread.Threads;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Logs each change of a breaker's state, and tells the user's listeners, each on its own thread.
 */
final class BreakerEvents implements Targets.Listener, AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(BreakerEvents.class);
  private static final int BACKLOG = 10_000;

  private record Listener(Consumer<BreakerTransition> body, ExecutorService thread) {}

  private final List<Listener> listeners;
  private final MeterRegistry meters;

  BreakerEvents(List<Consumer<BreakerTransition>> listeners, MeterRegistry meters) {
    this.listeners =
        listeners.stream()
            .map(body -> new Listener(body, Threads.single("listener", BACKLOG)))
            .toList();
    this.meters = meters;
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
        meters.counter("podrpc.listener.dropped.transitions").increment();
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
    } catch (Throwable e) {
      log.warn("A breaker listener failed on {}", transition, e);
    }
  }
}
