package dev.podrpc.internal.server;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.contract.BoundMethod;
import dev.podrpc.internal.contract.MethodDescriptor;
import dev.podrpc.internal.wire.PodReport;
import dev.podrpc.internal.wire.Pong;
import dev.podrpc.internal.wire.WireFormat;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

/** The replies to the routes that the runtime answers itself. */
final class BuiltInRoutes {
  private final ServerOptions options;
  private final WireFormat format;
  private final Supplier<Map<String, Boolean>> checks;

  BuiltInRoutes(ServerOptions options, WireFormat format, Supplier<Map<String, Boolean>> checks) {
    this.options = options;
    this.format = format;
    this.checks = checks;
  }

  /** {@code stuck} is whether the handlers of the queue that was asked are all stuck. */
  byte[] answer(Router.BuiltIn route, Encoding encoding, boolean stuck, boolean draining) {
    return route == Router.BuiltIn.PING ? pong(encoding) : health(encoding, stuck, draining);
  }

  /** What a server that has these methods says of itself when pods are looked for. */
  byte[] report(
      List<BoundMethod> methods,
      ServerKeys keys,
      PodReport.Load load,
      boolean draining,
      boolean stuck) {
    List<MethodDescriptor> served = methods.stream().map(BoundMethod::descriptor).toList();
    PodReport report =
        new PodReport(
            Objects.toString(options.hostId(), ""),
            options.serviceName(),
            draining
                ? "draining"
                : stuck || checks.get().containsValue(false) ? "degraded" : "healthy",
            served.stream().map(method -> method.contract().name()).distinct().toList(),
            served.stream()
                .map(
                    method ->
                        method.route()
                            + (method.perPod() ? " (per pod)" : "")
                            + (method.takesStream() ? " (takes a stream)" : "")
                            + (method.streams() ? " (stream)" : ""))
                .toList(),
            keys.keyCount(),
            keys.firstKeys(),
            keys.poolNames(),
            load);
    try {
      return format.reply(200, json -> json.writePOJO(report));
    } catch (IllegalArgumentException tooLarge) {
      return format.reply(
          200,
          json ->
              json.writePOJO(
                  new PodReport(
                      report.hostId(),
                      report.service(),
                      report.status(),
                      report.contracts(),
                      List.of(),
                      report.keyCount(),
                      List.of(),
                      List.of(),
                      load)));
    }
  }

  private byte[] pong(Encoding encoding) {
    Pong pong = new Pong(options.requireHostId(), Instant.now().toString());
    return format.in(encoding).reply(200, json -> json.writePOJO(pong));
  }

  private byte[] health(Encoding encoding, boolean stuck, boolean draining) {
    Map<String, Boolean> results = new LinkedHashMap<>(checks.get());
    if (stuck) {
      results.put("podrpc handlers", false);
    }
    boolean healthy = !results.containsValue(false);
    Map<String, Object> report =
        Map.of(
            "status",
            healthy ? "healthy" : "degraded",
            "host_id",
            Objects.toString(options.hostId(), ""),
            "draining",
            draining,
            "checks",
            results);
    return format.in(encoding).reply(healthy ? 200 : 503, json -> json.writePOJO(report));
  }
}
