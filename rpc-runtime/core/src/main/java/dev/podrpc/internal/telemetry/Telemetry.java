package dev.podrpc.internal.telemetry;

import dev.podrpc.internal.contract.MethodName;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import io.micrometer.observation.ObservationRegistry;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The user's Micrometer registries, or ones that record nothing. */
public final class Telemetry {
  // The attributes of OpenTelemetry's conventions for RPC.
  static final String SYSTEM = "rpc.system.name";
  static final String METHOD = "rpc.method";
  static final String STATUS_CODE = "rpc.status_code";
  static final String ERROR_TYPE = "error.type";

  private static final Logger log = LoggerFactory.getLogger(Telemetry.class);

  private final MeterRegistry meters;
  private final ObservationRegistry observations;

  private final boolean hasOwnSpans;

  /** Whether a tracer may be listening. Timers alone have no use for a span's attributes. */
  private final boolean mayTrace;

  public Telemetry(
      @Nullable MeterRegistry meters,
      @Nullable ObservationRegistry observations,
      boolean usesOpenTelemetry) {
    this.meters = meters != null ? meters : new CompositeMeterRegistry();
    hasOwnSpans = usesOpenTelemetry;
    mayTrace = usesOpenTelemetry || observations != null;
    this.observations = observations != null ? observations : ObservationRegistry.create();
    if (observations == null && meters != null) {
      this.observations.observationConfig().observationHandler(timersIn(meters));
    }
    if (hasOwnSpans) {
      this.observations.observationConfig().observationHandler(spans());
    }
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

  /** The trace that is current on this thread. */
  public Trace current() {
    Observation parent = observations.getCurrentObservation();
    Trace observed = parent == null ? Trace.NONE : () -> parent.openScope()::close;
    return hasOwnSpans ? OpenTelemetrySpans.around(observed) : observed;
  }

  /** Starts to observe a call of a method. */
  public Observation start(String timer, MethodName name, Supplier<Observation.Context> context) {
    Observation call =
        Observation.createNotStarted(timer, context, observations)
            .contextualName(name.full())
            .lowCardinalityKeyValue("service", name.contract())
            .lowCardinalityKeyValue("method", name.method());
    if (mayTrace) {
      call.highCardinalityKeyValue(SYSTEM, "podrpc")
          .highCardinalityKeyValue(METHOD, name.contract() + "/" + name.method());
    }
    return call.start();
  }

  /** Notes which pod answered a call, and how long the request had waited. */
  public void answeredBy(Observation call, String pod, long waitedMillis) {
    if (mayTrace) {
      call.highCardinalityKeyValue("podrpc.pod", pod)
          .highCardinalityKeyValue("podrpc.waited_ms", Long.toString(waitedMillis));
    }
  }

  /**
   * Ends an observation.
   *
   * @param outcome the value of its {@code outcome} tag
   * @param statusCode that of the reply, or 0 if there was none
   */
  public void stop(Observation call, String outcome, int statusCode, @Nullable Throwable failure) {
    if (failure != null) {
      call.error(failure);
    }
    if (mayTrace && statusCode != 0) {
      call.highCardinalityKeyValue(STATUS_CODE, Integer.toString(statusCode));
    }
    if (mayTrace && (failure != null || statusCode >= 500)) {
      call.highCardinalityKeyValue(
          ERROR_TYPE, statusCode != 0 ? Integer.toString(statusCode) : outcome);
    }
    call.lowCardinalityKeyValue("outcome", outcome).stop();
  }

  /** The value of the {@code outcome} tag for a reply. */
  public static String outcomeOf(int statusCode) {
    return statusCode < 300 ? "success" : statusCode < 500 ? "client_error" : "server_error";
  }

  // The replacement for this constructor is newer than the Micrometer that Spring Boot 3.5 uses.
  @SuppressWarnings("deprecation")
  private static ObservationHandler<?> timersIn(MeterRegistry meters) {
    return new DefaultMeterObservationHandler(
        meters, DefaultMeterObservationHandler.IgnoredMeters.LONG_TASK_TIMER);
  }

  private static ObservationHandler<?> spans() {
    try {
      OpenTelemetrySpans.around(Trace.NONE);
      return new OpenTelemetrySpans();
    } catch (NoClassDefFoundError e) {
      throw new IllegalStateException(
          "openTelemetry is set, which needs the dependency io.opentelemetry:opentelemetry-api", e);
    }
  }
}
