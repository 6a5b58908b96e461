package dev.podrpc.internal.server;

import dev.podrpc.internal.contract.BoundMethod;
import dev.podrpc.internal.contract.Flaws;
import dev.podrpc.internal.contract.MethodCodec;
import dev.podrpc.internal.contract.MethodDescriptor;
import dev.podrpc.internal.contract.QueueNames;
import dev.podrpc.internal.telemetry.TypicalDuration;
import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.wire.Request;
import dev.podrpc.internal.wire.Route;
import dev.podrpc.internal.wire.RouteTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Finds the method for each request on one queue. */
final class Router {
  /** What a route leads to. */
  sealed interface Destination permits BuiltIn, ServerMethod {}

  /** A route that the runtime answers at once, without a handler thread. */
  enum BuiltIn implements Destination {
    PING,
    HEALTH
  }

  private final Address address;
  private final @Nullable EventQueue events;
  private final RouteTable<Destination> table = new RouteTable<>();
  private final List<ServerMethod> methods = new ArrayList<>();

  private Router(String queue, boolean perPod, @Nullable EventQueue events) {
    this.events = events;
    address = new Address(queue, perPod ? Address.Kind.POD : Address.Kind.SHARED);
    table.add(Route.HEALTH, BuiltIn.HEALTH);
    if (perPod) {
      table.add(Route.PING, BuiltIn.PING);
    }
  }

  /**
   * Groups methods by the queue that they are served on, and returns a router for each queue. With
   * {@code events}, the methods are events, and all are on that queue.
   */
  static List<Router> of(
      List<BoundMethod> methods,
      @Nullable EventQueue events,
      ServerOptions options,
      JsonMapper mapper,
      ServerMetrics metrics,
      KeyTables tables,
      Flaws flaws) {
    Map<String, Router> byQueue = new LinkedHashMap<>();
    for (BoundMethod method : methods) {
      MethodDescriptor descriptor = method.descriptor();
      if (descriptor.contract().isEvents() != (events != null)) {
        throw new IllegalArgumentException(
            descriptor.contract().name()
                + (events == null
                    ? " has events, so give it to subscribe and not to serve"
                    : " has calls, so give it to serve and not to subscribe"));
      }
      QueueNames names = descriptor.contract().queues().withPrefix(options.queuePrefix());
      MethodCodec codec = new MethodCodec(mapper, descriptor);
      String refusal = flaws.report(descriptor.name(), codec.flawForPod());
      int limit = options.methods().of(descriptor).maxConcurrency();
      Semaphore places = new Semaphore(limit);
      MethodDescriptor.Key key = descriptor.key();
      for (boolean perPod : List.of(true, false)) {
        boolean isServedThere =
            events != null
                ? perPod == events.address().isPerPod()
                : perPod ? descriptor.perPod() : descriptor.usesSharedQueue();
        if (!isServedThere) {
          continue;
        }
        String queue =
            events != null
                ? events.address().queue()
                : perPod ? names.pod(options.requireHostId()) : names.shared();
        Router router = byQueue.computeIfAbsent(queue, absent -> new Router(queue, perPod, events));
        if (router.address.isPerPod() != perPod) {
          throw new IllegalArgumentException(
              "the queue " + queue + " is both a shared and a per-pod queue");
        }
        router.add(
            names.shared(),
            new ServerMethod(
                descriptor,
                codec,
                method.handler(),
                perPod && events == null ? codec.hostArgument(options.requireHostId()) : null,
                refusal,
                limit,
                places,
                key == null
                    ? null
                    : new Placement(
                        key.kind(),
                        tables.keys(names.shared()),
                        tables.pools(names.shared()),
                        !perPod),
                new StartGate(descriptor.name()),
                new TypicalDuration(),
                metrics.queuedTimer(descriptor.name())));
      }
    }
    if (byQueue.isEmpty()) {
      throw new IllegalArgumentException(
          (events == null ? "serve" : "subscribe")
              + " needs a binding that has at least one method");
    }
    return List.copyOf(byQueue.values());
  }

  List<ServerMethod> methods() {
    return methods;
  }

  Address address() {
    return address;
  }

  RouteTable.@Nullable Match<Destination> match(Request request, int valueMask) {
    return table.match(request.verb(), request.uri(), valueMask);
  }

  /** Null unless the queue's requests are events. */
  @Nullable EventQueue events() {
    return events;
  }

  private void add(String exchange, ServerMethod method) {
    MethodDescriptor descriptor = method.descriptor();
    methods.add(method);
    Destination earlier =
        events != null ? events.add(exchange, method) : table.add(descriptor.route(), method);
    if (earlier != null) {
      String other =
          earlier instanceof ServerMethod rival ? rival.descriptor().name().full() : "the runtime";
      throw new IllegalArgumentException(
          "%s and %s both claim %s on the queue %s"
              .formatted(other, descriptor.name().full(), descriptor.route(), address.queue()));
    }
  }
}
