package dev.podrpc.internal.wire;

/** A contract's name and queues, and its routes as far as its own clients know them. */
public final class Service {
  private final String name;
  private final QueueNames queues;
  private final RouteTable<Route> shared = new RouteTable<>();
  private final RouteTable<Route> perPod = new RouteTable<>();

  public Service(String name, QueueNames queues) {
    this.name = name;
    this.queues = queues;
    add(Route.HEALTH, false);
    add(Route.HEALTH, true);
    add(Route.PING, true);
  }

  public String name() {
    return name;
  }

  public QueueNames queues() {
    return queues;
  }

  public void add(Route route, boolean isPerPod) {
    routes(isPerPod).add(route, route);
  }

  RouteTable<Route> routes(boolean isPerPod) {
    return isPerPod ? perPod : shared;
  }
}
