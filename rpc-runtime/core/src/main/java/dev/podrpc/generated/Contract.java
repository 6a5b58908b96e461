package dev.podrpc.generated;

import dev.podrpc.internal.wire.QueueNames;
import dev.podrpc.internal.wire.Service;

/** Describes one annotated interface. Generated code fills it while its class initialises. */
public final class Contract {
  private final Service service;

  private Contract(Service service) {
    this.service = service;
  }

  /** Describes the interface {@code name}, with the two values of its {@code @RpcService}. */
  public static Contract of(String name, String queue, String podQueue) {
    return new Contract(new Service(name, new QueueNames(queue, podQueue)));
  }

  /**
   * Starts to describe a method. The route is {@code "VERB /path/{variable}"}, without its query.
   */
  public Operation.Builder operation(String name, String route) {
    return new Operation.Builder(service, name, route);
  }

  /**
   * For the runtime alone.
   *
   * @hidden
   */
  @SuppressWarnings({"exports", "InvalidBlockTag"}) // Error Prone does not know @hidden.
  public Service service() {
    return service;
  }
}
