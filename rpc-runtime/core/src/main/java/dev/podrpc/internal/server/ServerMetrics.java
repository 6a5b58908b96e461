package dev.podrpc.internal.server;

import dev.podrpc.internal.amqp.consume.InboundRequest;
import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.telemetry.Telemetry;
import dev.podrpc.internal.wire.ErrorReason;
import io.micrometer.observation.Observation;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.ReceiverContext;

/** The meters and observations of the serving side. */
final class ServerMetrics {
  private final Telemetry telemetry;

  ServerMetrics(Telemetry telemetry) {
    this.telemetry = telemetry;
  }

  /** Starts to observe a handler. A tracer takes its context from the request's headers. */
  Observation startHandler(MethodName name, InboundRequest request) {
    return telemetry.start(
        "podrpc.server.calls",
        name,
        () -> {
          ReceiverContext<InboundRequest> context =
              new ReceiverContext<>(InboundRequest::header, Kind.SERVER);
          context.setCarrier(request);
          return context;
        });
  }

  void refused(ErrorReason reason) {
    telemetry.meters().counter("podrpc.server.refusals", "reason", reason.name()).increment();
  }
}
