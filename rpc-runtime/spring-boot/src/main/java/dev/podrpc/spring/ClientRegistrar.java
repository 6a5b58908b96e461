package dev.podrpc.spring;

import static java.util.Objects.requireNonNull;

import dev.podrpc.RpcRuntime;
import dev.podrpc.annotation.RpcEvents;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.internal.hosting.ContractType;
import java.util.Arrays;
import java.util.LinkedHashSet;
import java.util.Set;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.annotation.AnnotatedBeanDefinition;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.RuntimeBeanReference;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfigurationPackages;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.ClassPathScanningCandidateComponentProvider;
import org.springframework.core.type.filter.AnnotationTypeFilter;
import org.springframework.util.ClassUtils;

/**
 * Defines a client or publisher bean for each contract that has none. It runs after all
 * configuration classes have been read, so that the application's own clients are known.
 */
final class ClientRegistrar implements BeanDefinitionRegistryPostProcessor {
  private final ConfigurableApplicationContext context;
  private final ConfigurableListableBeanFactory beans;

  ClientRegistrar(ConfigurableApplicationContext context) {
    this.context = context;
    this.beans = context.getBeanFactory();
  }

  @Override
  public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
    Set<ContractType> contracts = new LinkedHashSet<>();
    addScanned(contracts);
    addNamed(contracts);
    for (ContractType contract : contracts) {
      if (namesOf(contract.client()).length == 0) {
        RootBeanDefinition client = new RootBeanDefinition(contract.client());
        client
            .getConstructorArgumentValues()
            .addGenericArgumentValue(new RuntimeBeanReference(RpcRuntime.class));
        // An injected contract should reach the pod that a call names, even if this application
        // implements it too. The client of a sub-contract must not compete for its parent's type.
        client.setPrimary(
            !hasPrimary(contract)
                && contracts.stream().noneMatch(each -> each.isExtendedBy(contract)));
        registry.registerBeanDefinition(contract.client().getName(), client);
      }
    }
  }

  private void addScanned(Set<ContractType> contracts) {
    if (!AutoConfigurationPackages.has(beans)) {
      return;
    }
    ClassPathScanningCandidateComponentProvider scanner =
        new ClassPathScanningCandidateComponentProvider(false, context.getEnvironment()) {
          @Override
          protected boolean isCandidateComponent(AnnotatedBeanDefinition definition) {
            return definition.getMetadata().isInterface();
          }
        };
    scanner.setResourceLoader(context);
    scanner.addIncludeFilter(new AnnotationTypeFilter(RpcService.class, false));
    scanner.addIncludeFilter(new AnnotationTypeFilter(RpcEvents.class, false));
    for (String root : AutoConfigurationPackages.get(beans)) {
      for (BeanDefinition found : scanner.findCandidateComponents(root)) {
        String name = requireNonNull(found.getBeanClassName());
        contracts.add(
            new ContractType(ClassUtils.resolveClassName(name, context.getClassLoader())));
      }
    }
  }

  private void addNamed(Set<ContractType> contracts) {
    for (String name : namesOf(Object.class)) {
      RpcClients named =
          beans.containsBeanDefinition(name)
              ? beans.findAnnotationOnBean(name, RpcClients.class, false)
              : null;
      if (named != null) {
        Arrays.stream(named.value()).map(ContractType::new).forEach(contracts::add);
      }
    }
  }

  private boolean hasPrimary(ContractType contract) {
    return Arrays.stream(namesOf(contract.type()))
        .anyMatch(
            name ->
                beans.containsBeanDefinition(name) && beans.getBeanDefinition(name).isPrimary());
  }

  private String[] namesOf(Class<?> type) {
    return BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type, true, false);
  }
}
