package dev.podrpc.spring;

import dev.podrpc.RpcHealth;
import dev.podrpc.RpcRuntime;
import dev.podrpc.internal.hosting.HealthDetails;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.health.contributor.Health;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;

/**
 * The beans for Actuator. Each nested class is loaded only if what it needs is present. None is
 * marked as a configuration, which a component scan could pick up too early.
 */
final class Actuator {
  private static final String HEALTH_SWITCH = "management.health.podrpc.enabled";
  private static final String HEALTH_BEAN = "podrpcHealthIndicator";

  private Actuator() {}

  @ConditionalOnClass(name = "org.springframework.boot.health.contributor.HealthIndicator")
  @ConditionalOnBooleanProperty(name = HEALTH_SWITCH, matchIfMissing = true)
  static final class Boot4Health {
    @Bean(HEALTH_BEAN)
    @ConditionalOnMissingBean(name = HEALTH_BEAN)
    HealthIndicator indicator(RpcRuntime runtime) {
      return () -> {
        RpcHealth health = runtime.health();
        return Health.status(status(health)).withDetails(HealthDetails.of(health)).build();
      };
    }
  }

  @ConditionalOnClass(name = "org.springframework.boot.actuate.health.HealthIndicator")
  @ConditionalOnBooleanProperty(name = HEALTH_SWITCH, matchIfMissing = true)
  static final class Boot3Health {
    @Bean(HEALTH_BEAN)
    @ConditionalOnMissingBean(name = HEALTH_BEAN)
    org.springframework.boot.actuate.health.HealthIndicator indicator(RpcRuntime runtime) {
      return () -> {
        RpcHealth health = runtime.health();
        return org.springframework.boot.actuate.health.Health.status(status(health))
            .withDetails(HealthDetails.of(health))
            .build();
      };
    }
  }

  @ConditionalOnClass(ConditionalOnAvailableEndpoint.class)
  static final class Endpoints {
    @Bean
    @ConditionalOnAvailableEndpoint
    BreakersEndpoint podrpcBreakersEndpoint(RpcRuntime runtime) {
      return new BreakersEndpoint(runtime);
    }
  }

  private static String status(RpcHealth health) {
    return health.ready() ? "UP" : "DOWN";
  }
}
