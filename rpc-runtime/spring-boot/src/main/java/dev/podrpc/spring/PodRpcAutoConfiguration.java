package dev.podrpc.spring;

import static dev.podrpc.spring.Options.ifSet;
import static dev.podrpc.spring.Options.required;

import dev.podrpc.RpcRuntime;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.util.List;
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
    RabbitSettings rabbit = RabbitSettings.in(environment);
    List<String> uris = properties.uri().isEmpty() ? rabbit.uris() : properties.uri();
    builder.uri(uris.toArray(String[]::new));
    ifSet(rabbit.sslContext(uris, bundles::getObject), builder::sslContext);
    RuntimeOptions.apply(properties, builder);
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
}
