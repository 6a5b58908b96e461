package dev.podrpc.spring;

import dev.podrpc.RpcPools;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcSessions;
import dev.podrpc.internal.hosting.OwnContract;
import java.lang.reflect.Method;
import org.springframework.beans.factory.InjectionPoint;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.SearchStrategy;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.context.annotation.Scope;
import org.springframework.core.env.Environment;

/**
 * Defines an {@link RpcRuntime} and a client for each contract, unless the application has its own,
 * and serves or subscribes the beans that implement contracts once the application is ready. A bad
 * or unknown {@code podrpc.*} property fails the start, as does a broker on which the beans cannot
 * be served. So does a runtime of the application's own that would miss an interceptor, a
 * customizer or a property: build it from the {@link RpcRuntime.Builder} bean. This class is public
 * so that it can be excluded, or imported by a test slice.
 */
@AutoConfiguration
@EnableConfigurationProperties(PodRpcProperties.class)
@Import({Actuator.Boot3Health.class, Actuator.Boot4Health.class, Actuator.Endpoints.class})
public final class PodRpcAutoConfiguration {
  PodRpcAutoConfiguration() {}

  @Bean
  static ClientRegistrar podrpcClientRegistrar(ConfigurableApplicationContext context) {
    return new ClientRegistrar(context);
  }

  @Bean
  static OwnRuntimeCheck podrpcOwnRuntimeCheck(Environment environment) {
    return new OwnRuntimeCheck(environment);
  }

  /** For the runtimes that the application defines. Each gets a new builder. */
  @Bean(OwnRuntimeCheck.BUILDER_BEAN)
  @Scope(BeanDefinition.SCOPE_PROTOTYPE)
  @ConditionalOnMissingBean(search = SearchStrategy.CURRENT)
  RpcRuntime.Builder runtimeBuilder(
      PodRpcProperties properties, ListableBeanFactory beans, Environment environment) {
    return new RuntimeBuilders(properties, beans, environment).create();
  }

  @Bean
  @ConditionalOnMissingBean
  RpcRuntime rpcRuntime(
      PodRpcProperties properties, ListableBeanFactory beans, Environment environment) {
    return new RuntimeBuilders(properties, beans, environment).create().build();
  }

  @Bean
  @Scope(BeanDefinition.SCOPE_PROTOTYPE)
  @ConditionalOnMissingBean
  RpcSessions podrpcSessions(RpcRuntime runtime, InjectionPoint point) {
    return runtime.sessions(contractAt(point, "sessions"));
  }

  @Bean
  @Scope(BeanDefinition.SCOPE_PROTOTYPE)
  @ConditionalOnMissingBean
  RpcPools podrpcPools(RpcRuntime runtime, InjectionPoint point) {
    return runtime.pools(contractAt(point, "pools"));
  }

  @Bean
  ServerLifecycle podrpcServerLifecycle(
      ApplicationContext context, RpcRuntime runtime, PodRpcProperties properties) {
    return new ServerLifecycle(context, runtime, properties);
  }

  /** For a parameter of a {@code @Bean} method, the bean is of the method's return type. */
  private static Class<?> contractAt(InjectionPoint point, String lookup) {
    return OwnContract.of(
        point.getMember() instanceof Method method && method.getReturnType() != void.class
            ? method.getReturnType()
            : point.getMember().getDeclaringClass(),
        "an injected " + point.getDeclaredType().getSimpleName(),
        lookup + "(contract)");
  }
}
