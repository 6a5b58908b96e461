package dev.podrpc.internal.client;

import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.telemetry.Telemetry;
import dev.podrpc.internal.telemetry.Trace;
import dev.podrpc.internal.transport.Responder;
import dev.podrpc.internal.wire.Text;
import io.micrometer.common.KeyValue;
import io.micrometer.core.instrument.Counter;
import io.micrometer.observation.Observation;
import io.micrometer.observation.transport.Kind;
import io.micrometer.observation.transport.SenderContext;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The meters and observations of the calling side, other than each breaker's own. */
final class ClientMetrics {
  private final Telemetry telemetry;
  private final Counter strayReplies;

  ClientMetrics(Telemetry telemetry) {
    this.telemetry = telemetry;
    strayReplies = telemetry.meters().counter("podrpc.client.stray.replies");
  }

  /** Starts to observe an attempt. A tracer puts its context in {@code headers}. */
  Observation startAttempt(
      MethodName name, String target, boolean isEvent, Map<String, String> headers) {
    return telemetry.start(
        "podrpc.client.calls",
        name,
        () -> {
          SenderContext<Map<String, String>> context =
              new SenderContext<>(
                  (carrier, key, value) -> headers.put(key, value),
                  isEvent ? Kind.PRODUCER : Kind.CLIENT);
          context.setCarrier(headers);
          return context.addHighCardinalityKeyValue(KeyValue.of("target", target));
        });
  }

  void stopAttempt(Observation attempt, Outcome<?> outcome, @Nullable Responder from) {
    if (from != null) {
      telemetry.answeredBy(attempt, Text.oneLine(from.pod()), from.waitedMillis());
    }
    telemetry.stop(attempt, outcome.label(), outcome.statusCode(), outcome.thrown());
  }

  Trace currentTrace() {
    return telemetry.current();
  }

  void fellBack(MethodName name, String kind) {
    telemetry.count(
        "podrpc.client.fallbacks",
        "service",
        name.contract(),
        "method",
        name.method(),
        "kind",
        kind);
  }

  void count(String counter, MethodName name) {
    telemetry.count(counter, "service", name.contract(), "method", name.method());
  }

  void strayReply() {
    strayReplies.increment();
  }
}
