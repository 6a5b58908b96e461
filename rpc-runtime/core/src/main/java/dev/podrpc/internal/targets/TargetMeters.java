package dev.podrpc.internal.targets;

import dev.podrpc.internal.breaker.Breaker;
import dev.podrpc.internal.breaker.Phase;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.ArrayList;
import java.util.List;

/** The three meters of one breaker, which go when it does. */
final class TargetMeters {
  /** The names, shared by all of a runtime's targets. */
  record Names(String state, String transitions, String rejected) {
    static Names of(String serviceName) {
      String prefix = serviceName.replace('-', '_') + ".circuitbreaker.";
      return new Names(prefix + "state", prefix + "state.transitions", prefix + "rejected");
    }
  }

  private final MeterRegistry registry;
  private final Names names;
  private final String target;
  private final Counter rejected;
  private final List<Meter> registered = new ArrayList<>(2);
  private boolean removed;

  TargetMeters(MeterRegistry registry, Names names, String target) {
    this.registry = registry;
    this.names = names;
    this.target = target;
    rejected =
        Counter.builder(names.rejected())
            .description("Calls that the breaker refused")
            .tag("target", target)
            .register(registry);
    registered.add(rejected);
  }

  synchronized void watch(Breaker breaker) {
    registered.add(
        Gauge.builder(names.state(), breaker, watched -> watched.phase().gauge())
            .description("0 closed, 1 open, 2 half-open")
            .tag("target", target)
            .register(registry));
  }

  void rejected() {
    rejected.increment();
  }

  /** Returns false once the meters are removed: a late result may still move an evicted breaker. */
  synchronized boolean moved(Phase from, Phase to) {
    if (removed) {
      return false;
    }
    Counter transitions =
        Counter.builder(names.transitions())
            .description("Changes of the breaker's state")
            .tags("target", target, "from", from.label(), "to", to.label())
            .register(registry);
    transitions.increment();
    if (!registered.contains(transitions)) {
      registered.add(transitions);
    }
    return true;
  }

  synchronized void remove() {
    removed = true;
    registered.forEach(registry::remove);
  }
}
