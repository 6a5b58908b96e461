package dev.podrpc.spring;

import dev.podrpc.generated.Binding;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.ListableBeanFactory;

/** Finds the beans that implement contracts. A proxy is bound as it is, so its advice applies. */
final class ServiceBeans {
  private ServiceBeans() {}

  static List<Binding> bind(ListableBeanFactory beans, PodRpcProperties.Server options) {
    List<String> excluded = options.excludedBeans();
    for (String name : excluded) {
      if (!beans.containsBean(name)) {
        throw new IllegalArgumentException(
            "podrpc.server.excluded-beans: no bean is named " + name);
      }
    }
    Map<ContractType, String> served = new LinkedHashMap<>();
    for (String name : beans.getBeanNamesForType(Object.class)) {
      if (excluded.contains(name) || ScopedProxyUtils.isScopedTarget(name)) {
        continue;
      }
      for (ContractType contract : contractsOf(beans, name)) {
        if (options.excludedContracts().contains(contract.type())) {
          continue;
        }
        String rival = served.put(contract, name);
        if (rival != null) {
          throw new IllegalStateException(
              "the beans %s and %s both implement %s: name one in podrpc.server.excluded-beans"
                  .formatted(rival, name, contract.type().getName()));
        }
      }
    }
    return served.entrySet().stream()
        .map(each -> each.getKey().bind(beans.getBean(each.getValue())))
        .toList();
  }

  private static List<ContractType> contractsOf(ListableBeanFactory beans, String name) {
    Class<?> type = beans.getType(name);
    List<ContractType> all = type == null ? List.of() : ContractType.implementedBy(type);
    if (all.isEmpty()) {
      return all;
    }
    Class<?> target = AopProxyUtils.ultimateTargetClass(beans.getBean(name));
    return all.stream().anyMatch(contract -> contract.hasAsClient(target)) ? List.of() : all;
  }
}
