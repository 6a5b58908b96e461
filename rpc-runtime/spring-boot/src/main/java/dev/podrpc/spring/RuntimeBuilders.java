package dev.podrpc.spring;

import static dev.podrpc.spring.Options.required;

import dev.podrpc.RpcRuntime;
import dev.podrpc.internal.hosting.RuntimeSettings;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.env.Environment;
import org.springframework.core.task.VirtualThreadTaskExecutor;

/** Makes builders that have all that the application's properties and beans say of a runtime. */
record RuntimeBuilders(
    PodRpcProperties properties, ListableBeanFactory beans, Environment environment) {
  static String serviceName(PodRpcProperties properties, Environment environment) {
    String name =
        properties.serviceName() != null
            ? properties.serviceName()
            : environment.getProperty("spring.application.name");
    return required(name, "spring.application.name or podrpc.service-name");
  }

  RpcRuntime.Builder create() {
    RpcRuntime.Builder builder = RpcRuntime.builder(serviceName(properties, environment));
    BrokerChoice.apply(properties.uri(), RabbitSettings.in(environment), beans, builder);
    RuntimeSettings.apply(new BoundSettings("podrpc", properties), builder);
    InterceptorBeans.apply(beans, builder);
    if (environment.getProperty("spring.threads.virtual.enabled", Boolean.class, false)
        && Runtime.version().feature() >= 21) {
      builder.handlerExecutor(new VirtualThreadTaskExecutor("podrpc-handler-"));
    }
    beans.getBeanProvider(MeterRegistry.class).ifUnique(builder::meterRegistry);
    beans.getBeanProvider(ObservationRegistry.class).ifUnique(builder::observationRegistry);
    beans
        .getBeanProvider(RpcRuntimeCustomizer.class)
        .orderedStream()
        .forEach(customizer -> customizer.customize(builder));
    return builder;
  }
}
