package dev.podrpc.spring;

import dev.podrpc.RpcRuntime;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.core.env.Environment;
import org.springframework.util.ObjectUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Fails the start if a runtime that the application defines would miss a bean or a property that is
 * meant for it. It runs before any bean is made, so that such a runtime never takes a request.
 */
final class OwnRuntimeCheck implements BeanFactoryPostProcessor {
  static final String BUILDER_BEAN = "podrpcRuntimeBuilder";

  private static final Logger log = LoggerFactory.getLogger(OwnRuntimeCheck.class);

  /** An application's own runtime needs these values too, and may well read them from here. */
  private static final Set<String> READ_BY_APPLICATIONS =
      Set.of("podrpc.uri", "podrpc.service-name", "podrpc.host-id");

  private static final String ADVICE =
      "Give its @Bean method a parameter of type RpcRuntime.Builder, and build the runtime from"
          + " that. Or remove the bean, and set its options in an RpcRuntimeCustomizer.";

  private final Environment environment;

  OwnRuntimeCheck(Environment environment) {
    this.environment = environment;
  }

  @Override
  public void postProcessBeanFactory(ConfigurableListableBeanFactory beans) {
    String[] runtimes = beans.getBeanNamesForType(RpcRuntime.class, true, false);
    if (runtimes.length == 0) {
      checkInherited(beans);
    }
    for (String runtime : runtimes) {
      if (!takesStartersBuilder(beans, runtime)) {
        checkOwn(beans, runtime, runtimes.length == 1 || isPrimary(beans, runtime));
      }
    }
  }

  /** The properties are for the primary runtime. Another may be set up in code alone. */
  private void checkOwn(ConfigurableListableBeanFactory beans, String runtime, boolean primary) {
    List<String> missed = new ArrayList<>(configuringBeans(beans));
    List<String> properties = primary ? runtimeProperties() : List.of();
    properties.stream()
        .filter(name -> !READ_BY_APPLICATIONS.contains(name))
        .forEach(name -> missed.add("the property " + name));
    if (!missed.isEmpty()) {
      throw new IllegalStateException(
          "the RpcRuntime bean %s is not built from the starter's builder, so it would run without %s. %s"
              .formatted(runtime, String.join(", ", missed), ADVICE));
    }
    if (!properties.isEmpty()) {
      log.warn(
          "The starter does not apply {} to the RpcRuntime bean {}. {}",
          String.join(", ", properties),
          runtime,
          ADVICE);
    }
  }

  private static void checkInherited(ConfigurableListableBeanFactory beans) {
    List<String> missed = new ArrayList<>(configuringBeans(beans));
    if (beans.getParentBeanFactory() instanceof ConfigurableListableBeanFactory parent) {
      missed.removeAll(configuringBeans(parent));
    }
    if (!missed.isEmpty()) {
      throw new IllegalStateException(
          "the RpcRuntime bean belongs to a parent context, so it would run without %s. Define them in the context that has the runtime."
              .formatted(String.join(", ", missed)));
    }
  }

  private static List<String> configuringBeans(ConfigurableListableBeanFactory beans) {
    return Stream.of(
            InterceptorBeans.marked(beans, ServerInterceptor.class).stream()
                .map(name -> "the @ServerInterceptor " + name),
            InterceptorBeans.marked(beans, ClientInterceptor.class).stream()
                .map(name -> "the @ClientInterceptor " + name),
            Stream.of(
                    BeanFactoryUtils.beanNamesForTypeIncludingAncestors(
                        beans, RpcRuntimeCustomizer.class, true, false))
                .map(name -> "the RpcRuntimeCustomizer " + name))
        .flatMap(names -> names)
        .toList();
  }

  /** The names of those that are set. {@code podrpc.server.*} applies to any runtime. */
  private List<String> runtimeProperties() {
    PodRpcProperties given = Binder.get(environment).bindOrCreate("podrpc", PodRpcProperties.class);
    List<String> names = new ArrayList<>();
    for (RecordComponent property : PodRpcProperties.class.getRecordComponents()) {
      Method accessor = property.getAccessor();
      ReflectionUtils.makeAccessible(accessor);
      if (property.getType() != PodRpcProperties.Server.class
          && !ObjectUtils.isEmpty(ReflectionUtils.invokeMethod(accessor, given))) {
        names.add("podrpc." + DataObjectPropertyName.toDashedForm(property.getName()));
      }
    }
    return names;
  }

  private static boolean takesStartersBuilder(ConfigurableListableBeanFactory beans, String name) {
    Method factory =
        beans.containsBeanDefinition(name)
                && beans.getMergedBeanDefinition(name) instanceof RootBeanDefinition definition
            ? definition.getResolvedFactoryMethod()
            : null;
    return factory != null
        && (factory.getDeclaringClass() == PodRpcAutoConfiguration.class
            || (beans.containsBean(BUILDER_BEAN)
                && List.of(factory.getParameterTypes()).contains(RpcRuntime.Builder.class)));
  }

  private static boolean isPrimary(ConfigurableListableBeanFactory beans, String name) {
    return beans.containsBeanDefinition(name) && beans.getBeanDefinition(name).isPrimary();
  }
}
