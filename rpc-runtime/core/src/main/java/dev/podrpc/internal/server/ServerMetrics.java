package dev.podrpc.internal.server;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.telemetry.Telemetry;
import dev.podrpc.internal.transport.ServerExchange;
import dev.podrpc.internal.wire.ErrorReason;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Timer;
import io.micrometer.observation.Observation;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.ReceiverContext;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The meters and observations of the serving side. */
final class ServerMetrics {
  private final Telemetry telemetry;

  ServerMetrics(Telemetry telemetry) {
    this.telemetry = telemetry;
  }

  /** Starts to observe a handler. A tracer takes its context from the request's headers. */
  Observation startHandler(MethodName name, ServerExchange request) {
    return telemetry.start(
        "podrpc.server.calls",
        name,
        () -> {
          ReceiverContext<ServerExchange> context =
              new ReceiverContext<>(
                  ServerExchange::tracingHeader,
                  request.event() != null ? Kind.CONSUMER : Kind.SERVER);
          context.setCarrier(request);
          return context;
        });
  }

  void stopHandler(Observation handler, Answer answer, boolean isCancelled) {
    telemetry.stop(
        handler,
        isCancelled ? "cancelled" : Telemetry.outcomeOf(answer.statusCode()),
        isCancelled ? 0 : answer.statusCode(),
        answer.cause());
  }

  /** Returns what records a method's waits, in nanoseconds. Its timer appears at the first call. */
  LongConsumer queuedTimer(MethodName name) {
    AtomicReference<@Nullable Timer> made = new AtomicReference<>();
    return nanos -> {
      Timer timer = made.get();
      if (timer == null) {
        timer =
            Timer.builder("podrpc.server.queued")
                .tags("service", name.contract(), "method", name.method())
                .register(telemetry.meters());
        made.set(timer);
      }
      timer.record(nanos, NANOSECONDS);
    };
  }

  /** Registers the gauges of one queue, and returns what removes them. */
  Runnable watch(QueueLoad load, int limit) {
    String queue = load.queue().address().queue();
    List<Runnable> removals =
        List.of(
            watch("podrpc.server.load", queue, load::load),
            watch("podrpc.server.streams.active", queue, load::streams),
            watch(
                "podrpc.server.handlers.active",
                queue,
                load.queue().handlerQueue().places()::activeHandlers),
            watch("podrpc.server.handlers.limit", queue, () -> limit));
    return () -> removals.forEach(Runnable::run);
  }

  /** Registers one gauge of a queue, and returns what removes it. */
  Runnable watch(String name, String queue, Supplier<Number> value) {
    Gauge gauge = Gauge.builder(name, value).tag("queue", queue).register(telemetry.meters());
    return () -> telemetry.meters().remove(gauge);
  }

  void count(String counter, String queue) {
    telemetry.count(counter, "queue", queue);
  }

  void cancelled(MethodName name) {
    telemetry.count(
        "podrpc.server.cancellations", "service", name.contract(), "method", name.method());
  }

  void refused(ErrorReason reason) {
    telemetry.count("podrpc.server.refusals", "reason", reason.name());
  }
}
