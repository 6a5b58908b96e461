package dev.podrpc;

import dev.podrpc.internal.amqp.Incoming;
import io.micrometer.common.KeyValue;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.observation.DefaultMeterObservationHandler;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.ReceiverContext;
import io.micrometer.observation.transport.SenderContext;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A runtime's observations and counters, but for the breakers' own. Every tag is bounded. */
final class Telemetry {
  private final MeterRegistry meters;
  private final ObservationRegistry observations;
  private final Counter strayReplies;

  Telemetry(@Nullable MeterRegistry meters, @Nullable ObservationRegistry observations) {
    this.meters = meters != null ? meters : new CompositeMeterRegistry();
    this.observations =
        observations != null
            ? observations
            : meters != null ? timersIn(meters) : ObservationRegistry.NOOP;
    strayReplies = this.meters.counter("podrpc.client.stray.replies");
  }

  MeterRegistry meters() {
    return meters;
  }

  /** A tracer puts its context in {@code headers}. */
  Observation startCall(Call.Name name, String target, Map<String, String> headers) {
    return start(
        "podrpc.client.calls",
        name,
        () -> {
          SenderContext<Map<String, String>> context =
              new SenderContext<>((carrier, key, value) -> headers.put(key, value), Kind.CLIENT);
          context.setCarrier(headers);
          return context.addHighCardinalityKeyValue(KeyValue.of("target", target));
        });
  }

  Observation startHandling(Call.Name name, Incoming request) {
    return start(
        "podrpc.server.calls",
        name,
        () -> {
          ReceiverContext<Incoming> context = new ReceiverContext<>(Incoming::header, Kind.SERVER);
          context.setCarrier(request);
          return context;
        });
  }

  /** The observation in scope on this thread, or one that does nothing. */
  Observation current() {
    return Objects.requireNonNullElse(observations.getCurrentObservation(), Observation.NOOP);
  }

  static void stop(Observation observation, String outcome, @Nullable Throwable failure) {
    if (failure != null) {
      observation.error(failure);
    }
    observation.lowCardinalityKeyValue("outcome", outcome).stop();
  }

  static String outcomeOf(int statusCode) {
    return statusCode < 300 ? "success" : statusCode < 500 ? "client_error" : "server_error";
  }

  void fellBack(Call.Name name, String kind) {
    meters
        .counter(
            "podrpc.client.fallbacks",
            "service",
            name.service(),
            "method",
            name.method(),
            "kind",
            kind)
        .increment();
  }

  void strayReply() {
    strayReplies.increment();
  }

  void refused(Refusal refusal) {
    meters.counter("podrpc.server.refusals", "reason", refusal.name()).increment();
  }

  void transitionDropped() {
    meters.counter("podrpc.listener.dropped.transitions").increment();
  }

  private Observation start(String timer, Call.Name name, Supplier<Observation.Context> context) {
    return Observation.createNotStarted(timer, context, observations)
        .contextualName(name.full())
        .lowCardinalityKeyValue("service", name.service())
        .lowCardinalityKeyValue("method", name.method())
        .start();
  }

  // What replaces this constructor is newer than the Micrometer that Spring Boot 3.5 pins.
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
