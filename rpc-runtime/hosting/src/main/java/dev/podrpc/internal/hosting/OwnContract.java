package dev.podrpc.internal.hosting;

import java.util.List;

/** Chooses the contract whose keys or pools a bean means: the one that it implements. */
public final class OwnContract {
  private OwnContract() {}

  /** Contracts on one queue share their keys and pools, so any of them will do. */
  public static Class<?> of(Class<?> bean, String need, String alternative) {
    List<ContractType> contracts =
        ContractType.implementedBy(bean).stream().filter(each -> !each.isEvents()).toList();
    List<String> queues = contracts.stream().map(ContractType::queue).distinct().sorted().toList();
    if (queues.size() != 1) {
      throw new IllegalStateException(
          "%s belongs to the contract that its bean implements, but %s implements %s. Inject the RpcRuntime, and call its %s."
              .formatted(
                  need,
                  bean.getName(),
                  queues.isEmpty() ? "none" : "contracts on the queues " + queues,
                  alternative));
    }
    return contracts.get(0).type();
  }
}
