package dev.podrpc.internal.contract;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.rules.QueueNameRules;
import dev.podrpc.internal.wire.Route;
import dev.podrpc.internal.wire.RouteTable;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * A contract's name, queues and routes. A client uses the routes to check that a path value does
 * not turn its request into a call of another method.
 */
public final class ContractDescriptor {
  private final String name;
  private final QueueNames queues;
  private final Encoding encoding;
  private final boolean isEvents;
  private final RouteTable<Route> shared = new RouteTable<>();
  private final RouteTable<Route> perPod = new RouteTable<>();
  private final List<MethodDescriptor> methods = new ArrayList<>();

  /** A contract of events has its exchange in the place of the shared queue. */
  public static ContractDescriptor ofEvents(String name, String exchange) {
    return new ContractDescriptor(
        name, new QueueNames(exchange, QueueNameRules.HOST), Encoding.JSON, true);
  }

  public ContractDescriptor(String name, QueueNames queues, Encoding encoding) {
    this(name, queues, encoding, false);
  }

  private ContractDescriptor(String name, QueueNames queues, Encoding encoding, boolean isEvents) {
    this.isEvents = isEvents;
    this.encoding = encoding;
    this.name = name;
    this.queues = queues;
    add(Route.HEALTH, false);
    add(Route.HEALTH, true);
    add(Route.PING, true);
  }

  public String name() {
    return name;
  }

  public boolean isEvents() {
    return isEvents;
  }

  public QueueNames queues() {
    return queues;
  }

  /** The one in which callers send. */
  public Encoding encoding() {
    return encoding;
  }

  public List<MethodDescriptor> methods() {
    return Collections.unmodifiableList(methods);
  }

  public void add(MethodDescriptor method) {
    methods.add(method);
    add(method.route(), method.perPod());
    if (method.perPod() && method.usesSharedQueue()) {
      add(method.route(), false);
    }
  }

  private void add(Route route, boolean isPerPod) {
    routes(isPerPod).add(route, route);
  }

  RouteTable<Route> routes(boolean isPerPod) {
    return isPerPod ? perPod : shared;
  }
}
