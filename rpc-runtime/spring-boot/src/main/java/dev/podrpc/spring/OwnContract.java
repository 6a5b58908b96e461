package dev.podrpc.spring;

import java.lang.reflect.Method;
import java.util.List;
import org.springframework.beans.factory.InjectionPoint;

/** Chooses the contract whose keys or pools a bean means: the one that it implements. */
final class OwnContract {
  private OwnContract() {}

  /** For a parameter of a {@code @Bean} method, the bean is of the method's return type. */
  static Class<?> at(InjectionPoint point, String lookup) {
    return of(
        point.getMember() instanceof Method method && method.getReturnType() != void.class
            ? method.getReturnType()
            : point.getMember().getDeclaringClass(),
        "an injected " + point.getDeclaredType().getSimpleName(),
        lookup + "(contract)");
  }

  /** Contracts on one queue share their keys and pools, so any of them will do. */
  static Class<?> of(Class<?> bean, String need, String alternative) {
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
