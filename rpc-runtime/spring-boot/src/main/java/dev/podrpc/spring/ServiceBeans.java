package dev.podrpc.spring;

import dev.podrpc.annotation.RpcService;
import dev.podrpc.generated.Binding;
import dev.podrpc.internal.hosting.ContractType;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/** Finds the beans that implement contracts. A proxy is bound as it is, so its advice applies. */
final class ServiceBeans {
  private static final Logger log = LoggerFactory.getLogger(ServiceBeans.class);

  private ServiceBeans() {}

  static Map<ContractType, Binding> bind(
      ListableBeanFactory beans, PodRpcProperties.Server options) {
    Map<ContractType, String> served = new LinkedHashMap<>();
    for (String name : candidates(beans, options)) {
      for (ContractType contract : contractsOf(beans, name)) {
        if (contract.isEvents() || options.excludedContracts().contains(contract.type())) {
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
    Map<ContractType, Binding> bindings = new LinkedHashMap<>();
    served.forEach(
        (contract, name) ->
            bindings.put(contract, bind(beans, contract, name, options.validation())));
    return bindings;
  }

  /** The names of the beans that are not excluded. */
  static List<String> candidates(ListableBeanFactory beans, PodRpcProperties.Server options) {
    List<String> excluded = options.excludedBeans();
    for (String name : excluded) {
      if (!beans.containsBean(name)) {
        throw new IllegalArgumentException(
            "podrpc.server.excluded-beans: no bean is named " + name);
      }
    }
    return Stream.of(beans.getBeanNamesForType(Object.class))
        .filter(name -> !excluded.contains(name) && !ScopedProxyUtils.isScopedTarget(name))
        .toList();
  }

  private static Binding bind(
      ListableBeanFactory beans, ContractType contract, String name, boolean validates) {
    RpcService queues = contract.type().getAnnotation(RpcService.class);
    log.info(
        "The bean {} serves {}, on the queue {} and for any per-pod methods on {}",
        name,
        contract.type().getName(),
        queues.queue(),
        queues.podQueue().replace("{queue}", queues.queue()));
    return bindBean(beans, contract, name, validates);
  }

  /** Binds a bean to a contract of calls or of events. */
  static Binding bindBean(
      ListableBeanFactory beans, ContractType contract, String name, boolean validates) {
    Object bean = beans.getBean(name);
    Class<?> implementation = AopProxyUtils.ultimateTargetClass(bean);
    TransactionalStreams.warnOf(name, implementation, contract.type());
    if (holdsAnother(implementation, contract.type())) {
      log.warn(
          "The bean {} implements {} and also holds one. If it only wraps the {}: name it in podrpc.server.excluded-beans",
          name,
          contract.type().getName(),
          contract.isEvents()
              ? "publisher, it will publish each event again, without end"
              : "client, it will take that service's requests");
    }
    boolean canValidate =
        validates
            && ClassUtils.isPresent(
                "jakarta.validation.Validator", ServiceBeans.class.getClassLoader());
    return contract.bind(
        canValidate ? ParameterValidation.around(bean, contract.type(), beans) : bean);
  }

  private static boolean holdsAnother(Class<?> type, Class<?> contract) {
    List<Field> found = new ArrayList<>();
    ReflectionUtils.doWithFields(
        type, found::add, field -> contract.isAssignableFrom(field.getType()));
    return !found.isEmpty();
  }

  /** A generated client or publisher has none, and nor has a mock of an interface. */
  static List<ContractType> contractsOf(ListableBeanFactory beans, String name) {
    Class<?> type = beans.getType(name);
    List<ContractType> all = type == null ? List.of() : ContractType.implementedBy(type);
    if (all.isEmpty()) {
      return all;
    }
    Class<?> target = AopProxyUtils.ultimateTargetClass(beans.getBean(name));
    return isMockOfAnInterface(target)
            || all.stream()
                .anyMatch(contract -> contract.hasAsClient(ClassUtils.getUserClass(target)))
        ? List.of()
        : all;
  }

  private static boolean isMockOfAnInterface(Class<?> type) {
    return type.getSuperclass() == Object.class
        && Stream.of(type.getInterfaces())
            .anyMatch(each -> each.getName().startsWith("org.mockito."));
  }
}
