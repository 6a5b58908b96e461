package dev.podrpc.generated;

import dev.podrpc.internal.contract.ContractDescriptor;
import dev.podrpc.internal.contract.QueueNames;

/** Describes one annotated interface. Generated code fills it while its class initialises. */
public final class Contract {
  private final ContractDescriptor contract;

  private Contract(ContractDescriptor contract) {
    this.contract = contract;
  }

  /** Describes the interface {@code name}, with the two values of its {@code @RpcService}. */
  public static Contract of(String name, String queue, String podQueue) {
    return new Contract(new ContractDescriptor(name, new QueueNames(queue, podQueue)));
  }

  /**
   * Starts to describe a method. The route is {@code "VERB /path/{variable}"}, without its query.
   */
  public Operation.Builder operation(String name, String route) {
    return new Operation.Builder(contract, name, route);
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
