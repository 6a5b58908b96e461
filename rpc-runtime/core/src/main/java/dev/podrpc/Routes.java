package dev.podrpc;

import dev.podrpc.generated.Binding;
import dev.podrpc.internal.health.Checks;
import dev.podrpc.internal.wire.Handler;
import dev.podrpc.internal.wire.Pong;
import dev.podrpc.internal.wire.QueueNames;
import dev.podrpc.internal.wire.Request;
import dev.podrpc.internal.wire.Route;
import dev.podrpc.internal.wire.RouteTable;
import dev.podrpc.internal.wire.Signature;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What each route of one queue leads to. */
final class Routes {
  /** The end of a route. */
  sealed interface Destination {}

  /** A route that the runtime answers at once, outside the handler pool. */
  record Own(Supplier<byte[]> reply) implements Destination {}

  /** A user's method, and what it is passed as its host id. */
  record Bound(MethodCall.Endpoint endpoint, Handler.Method method, @Nullable Object hostArgument)
      implements Destination {}

  private final String queue;
  private final boolean perPod;
  private final Parts parts;
  private final RouteTable<Destination> table = new RouteTable<>();

  private Routes(String queue, boolean perPod, Parts parts, Checks checks) {
    this.queue = queue;
    this.perPod = perPod;
    this.parts = parts;
    table.add(Route.HEALTH, new Own(() -> health(checks.results())));
    if (perPod) {
      table.add(Route.PING, new Own(this::pong));
    }
  }

  /** Sorts the methods of contracts by the queue that they are served on. */
  static List<Routes> of(List<Binding> bindings, Parts parts, Checks checks) {
    Map<String, Routes> byQueue = new LinkedHashMap<>();
    for (Binding binding : bindings) {
      for (Handler handler : binding.handlers()) {
        boolean perPod = handler.signature().perPod();
        QueueNames names = handler.signature().service().queues();
        String queue = perPod ? names.pod(parts.hostId()) : names.shared();
        Routes routes =
            byQueue.computeIfAbsent(queue, absent -> new Routes(queue, perPod, parts, checks));
        Require.that(
            routes.perPod == perPod,
            "the queue " + queue + " is both a shared and a per-pod queue");
        routes.add(handler);
      }
    }
    Require.that(!byQueue.isEmpty(), "serve needs a binding that has at least one method");
    return List.copyOf(byQueue.values());
  }

  String queue() {
    return queue;
  }

  boolean perPod() {
    return perPod;
  }

  RouteTable.@Nullable Match<Destination> match(Request request, int valueMask) {
    return table.match(request.verb(), request.uri(), valueMask);
  }

  private void add(Handler handler) {
    Signature signature = handler.signature();
    MethodCall.Endpoint endpoint = parts.describe(signature);
    Object hostArgument = perPod ? endpoint.codec().hostArgument(parts.hostId()) : null;
    Destination earlier =
        table.add(signature.route(), new Bound(endpoint, handler.method(), hostArgument));
    if (earlier != null) {
      String other =
          earlier instanceof Bound bound ? bound.endpoint().name().full() : "the runtime";
      throw new IllegalArgumentException(
          other
              + " and "
              + signature.name()
              + " both claim "
              + signature.route()
              + " on the queue "
              + queue);
    }
  }

  private byte[] pong() {
    return parts.envelopes.reply(
        200, json -> json.writePOJO(new Pong(parts.hostId(), Instant.now().toString())));
  }

  private byte[] health(Map<String, Boolean> checks) {
    boolean healthy = !checks.containsValue(false);
    Map<String, Object> report =
        Map.of(
            "status",
            healthy ? "healthy" : "degraded",
            "host_id",
            Objects.toString(parts.settings.hostId, ""),
            "checks",
            checks);
    return parts.envelopes.reply(healthy ? 200 : 503, json -> json.writePOJO(report));
  }
}
