package dev.podrpc.spring;

import static dev.podrpc.spring.Options.required;
import static java.util.Objects.requireNonNull;

import dev.podrpc.RpcRuntime;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Import;
import org.springframework.core.env.Environment;
import org.springframework.core.task.VirtualThreadTaskExecutor;

/**
 * Defines an {@link RpcRuntime} and a client for each contract, unless the application has its own,
 * and serves the beans that implement contracts once the application is ready. A bad or unknown
 * {@code podrpc.*} property fails the start, as does a broker on which the beans cannot be served.
 * It is public so that it can be excluded, or imported by a test slice.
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
  @ConditionalOnMissingBean
  RpcRuntime rpcRuntime(
      PodRpcProperties properties,
      ListableBeanFactory beans,
      Environment environment,
      ObjectProvider<SslBundles> bundles,
      ObjectProvider<MeterRegistry> meters,
      ObjectProvider<ObservationRegistry> observations,
      ObjectProvider<RpcRuntimeCustomizer> customizers) {
    String name =
        properties.serviceName() != null
            ? properties.serviceName()
            : environment.getProperty("spring.application.name");
    RpcRuntime.Builder builder =
        RpcRuntime.builder(required(name, "spring.application.name or podrpc.service-name"));
    connect(
        builder,
        properties.uri(),
        RabbitSettings.in(environment),
        properties.uri().isEmpty() ? BrokerDetails.in(beans) : null,
        bundles);
    RuntimeOptions.apply(properties, builder);
    InterceptorBeans.apply(beans, builder);
    if (environment.getProperty("spring.threads.virtual.enabled", Boolean.class, false)
        && Runtime.version().feature() >= 21) {
      builder.handlerExecutor(new VirtualThreadTaskExecutor("podrpc-handler-"));
    }
    meters.ifUnique(builder::meterRegistry);
    observations.ifUnique(builder::observationRegistry);
    customizers.orderedStream().forEach(customizer -> customizer.customize(builder));
    return builder.build();
  }

  @Bean
  ServerLifecycle podrpcServerLifecycle(
      ApplicationContext context, RpcRuntime runtime, PodRpcProperties properties) {
    return new ServerLifecycle(context, runtime, properties.server());
  }

  private static void connect(
      RpcRuntime.Builder builder,
      List<String> named,
      RabbitSettings rabbit,
      @Nullable BrokerDetails details,
      ObjectProvider<SslBundles> bundles) {
    List<String> uris = !named.isEmpty() ? named : details != null ? details.uris() : rabbit.uris();
    builder.uri(uris.toArray(String[]::new));
    Supplier<@Nullable SSLContext> tls =
        details != null ? details::sslContext : () -> rabbit.sslContext(uris, bundles::getObject);
    // The keys are read now, so that bad ones fail the start, and again for each connection, so
    // that renewed ones are used.
    if (tls.get() != null) {
      builder.sslContextSupplier(() -> requireNonNull(tls.get()));
    }
  }
}
