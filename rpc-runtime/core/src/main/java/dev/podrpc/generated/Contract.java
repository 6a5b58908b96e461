package dev.podrpc.generated;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.contract.ContractDescriptor;
import dev.podrpc.internal.contract.QueueNames;
import dev.podrpc.internal.wire.Route;
import java.util.List;

/** Describes one annotated interface. Generated code fills it while its class initialises. */
public final class Contract {
  private final ContractDescriptor contract;

  private Contract(ContractDescriptor contract) {
    this.contract = contract;
  }

  /** Describes the interface {@code name}, with the two values of its {@code @RpcService}. */
  public static Contract of(String name, String queue, String podQueue) {
    return of(name, queue, podQueue, Encoding.JSON);
  }

  /** As {@link #of(String, String, String)}, for a contract that names its encoding. */
  public static Contract of(String name, String queue, String podQueue, Encoding encoding) {
    return new Contract(new ContractDescriptor(name, new QueueNames(queue, podQueue), encoding));
  }

  /** Describes the interface {@code name}, with the value of its {@code @RpcEvents}. */
  public static Contract ofEvents(String name, String exchange) {
    return new Contract(ContractDescriptor.ofEvents(name, exchange));
  }

  /**
   * Starts to describe a method. The route is {@code "VERB /path/{variable}"}, without its query.
   */
  public Operation.Builder operation(String name, String route) {
    return new Operation.Builder(contract, name, Route.parse(route));
  }

  /** Starts to describe an event. */
  public Operation.Builder event(String name, String type) {
    return new Operation.Builder(contract, name, new Route(Route.EVENT, List.of(type)))
        .idempotent();
  }

  /**
   * For the runtime alone.
   *
   * @hidden
   */
  @SuppressWarnings({"exports", "InvalidBlockTag"}) // Error Prone does not know @hidden.
  public ContractDescriptor descriptor() {
    return contract;
  }
}
