package dev.podrpc.quarkus;

import dev.podrpc.RpcPools;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcSessions;
import dev.podrpc.internal.hosting.OwnContract;
import io.micrometer.core.instrument.MeterRegistry;
import jakarta.enterprise.event.Event;
import jakarta.enterprise.inject.Disposes;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.Produces;
import jakarta.enterprise.inject.spi.InjectionPoint;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.config.Config;

/** Makes the application's runtime, and its keys and pools. */
@Singleton
final class RuntimeProducers {
  @Produces
  @Singleton
  Options options(Config config) {
    return Options.in(config);
  }

  /** The builder is fired as an event, so that observers can set what no property can. */
  @Produces
  @Singleton
  RpcRuntime runtime(
      Options options, Instance<MeterRegistry> meters, Event<RpcRuntime.Builder> customizers) {
    RpcRuntime.Builder builder = options.builder().serverInterceptor(RequestScope::around);
    if (meters.isResolvable()) {
      builder.meterRegistry(meters.get());
    }
    customizers.fire(builder);
    return builder.build();
  }

  void close(@Disposes RpcRuntime runtime) {
    runtime.close();
  }

  @Produces
  RpcSessions sessions(RpcRuntime runtime, InjectionPoint point) {
    return runtime.sessions(
        OwnContract.of(ownerOf(point), "an injected RpcSessions", "sessions(contract)"));
  }

  @Produces
  RpcPools pools(RpcRuntime runtime, InjectionPoint point) {
    return runtime.pools(OwnContract.of(ownerOf(point), "an injected RpcPools", "pools(contract)"));
  }

  private static Class<?> ownerOf(InjectionPoint point) {
    return point.getBean() == null ? Object.class : point.getBean().getBeanClass();
  }
}
