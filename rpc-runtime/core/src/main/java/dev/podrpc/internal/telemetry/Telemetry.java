package dev.podrpc.internal.telemetry;

import dev.podrpc.internal.contract.MethodName;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The user's Micrometer registries, or ones that record nothing. */
public final class Telemetry {
  private static final Logger log = LoggerFactory.getLogger(Telemetry.class);

  private final MeterRegistry meters;
  private final ObservationRegistry observations;

  public Telemetry(@Nullable MeterRegistry meters, @Nullable ObservationRegistry observations) {
    this.meters = meters != null ? meters : new CompositeMeterRegistry();
    this.observations =
        observations != null
            ? observations
            : meters != null ? timersIn(meters) : ObservationRegistry.NOOP;
  }

  public MeterRegistry meters() {
    return meters;
  }

  /**
   * Adds one to a counter. The registry is the user's, and its failure must not keep a call from
   * ending.
   */
  public void count(String counter, String... tags) {
    try {
      meters.counter(counter, tags).increment();
    } catch (RuntimeException e) {
      log.warn("The counter {} cannot be used: {}", counter, e.toString());
    }
  }

  /** Returns the observation that is in scope on this thread, or one that does nothing. */
  public Observation current() {
    return Objects.requireNonNullElse(observations.getCurrentObservation(), Observation.NOOP);
  }

  /** Starts to observe a call of a method. */
  public Observation start(String timer, MethodName name, Supplier<Observation.Context> context) {
    return Observation.createNotStarted(timer, context, observations)
        .contextualName(name.full())
        .lowCardinalityKeyValue("service", name.contract())
        .lowCardinalityKeyValue("method", name.method())
        .start();
  }

  /** Ends an observation, with the value of its {@code outcome} tag. */
  public static void stop(Observation observation, String outcome, @Nullable Throwable failure) {
    if (failure != null) {
      observation.error(failure);
    }
    observation.lowCardinalityKeyValue("outcome", outcome).stop();
  }

  /** The value of the {@code outcome} tag for a reply. */
  public static String outcomeOf(int statusCode) {
    return statusCode < 300 ? "success" : statusCode < 500 ? "client_error" : "server_error";
  }

  // The replacement for this constructor is newer than the Micrometer that Spring Boot 3.5 uses.
  @SuppressWarnings("deprecation")
  private static ObservationRegistry timersIn(MeterRegistry meters) {
    ObservationRegistry registry = ObservationRegistry.create();
    registry
        .observationConfig()
        .observationHandler(
            new DefaultMeterObservationHandler(
                meters, DefaultMeterObservationHandler.IgnoredMeters.LONG_TASK_TIMER));
    return registry;
  }
}
