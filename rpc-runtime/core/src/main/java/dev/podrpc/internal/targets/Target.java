package dev.podrpc.internal.targets;

import dev.podrpc.internal.breaker.Admission;
import dev.podrpc.internal.breaker.Breaker;
import dev.podrpc.internal.breaker.Purpose;
import java.util.concurrent.atomic.AtomicInteger;

/** A queue, or one key of it: its breaker, its calls in flight and its meters. */
public final class Target {
  private final String name;
  private final String queue;
  private final Breaker breaker;
  private final TargetMeters meters;
  private final AtomicInteger inFlight = new AtomicInteger();
  private final RetryBudget retryBudget = new RetryBudget();

  Target(String name, String queue, Targets.Setup setup) {
    this.name = name;
    this.queue = queue;
    TargetMeters counting = new TargetMeters(setup.registry(), setup.meterNames(), name);
    this.meters = counting;
    this.breaker =
        new Breaker(
            setup.policies().of(name, queue),
            setup.clock(),
            (from, to, cause) -> {
              if (counting.moved(from, to)) {
                setup.listener().moved(name, from, to, cause);
              }
            });
    counting.watch(breaker);
  }

  public String name() {
    return name;
  }

  public Admission admit(Purpose purpose) {
    Admission admission = breaker.admit(purpose);
    if (admission instanceof Admission.Rejection && purpose != Purpose.HEALTH) {
      meters.rejected();
    }
    return admission;
  }

  /** Takes a place among the calls in flight, if one is free. */
  public boolean enter(int limit) {
    return inFlight.getAndUpdate(count -> Math.min(limit, count + 1)) < limit;
  }

  public RetryBudget retryBudget() {
    return retryBudget;
  }

  public void leave() {
    inFlight.decrementAndGet();
  }

  int callsInFlight() {
    return inFlight.get();
  }

  String queue() {
    return queue;
  }

  Breaker breaker() {
    return breaker;
  }

  void retire() {
    meters.remove();
  }
}
