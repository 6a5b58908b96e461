package dev.podrpc.quarkus;

import dev.podrpc.RpcHealth;
import dev.podrpc.RpcRuntime;
import dev.podrpc.internal.hosting.HealthDetails;
import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.HealthCheckResponseBuilder;
import org.eclipse.microprofile.health.Readiness;

/** It is a bean only if the application has SmallRye Health. */
@Readiness
@Singleton
final class ReadinessCheck implements HealthCheck {
  private final RpcRuntime runtime;

  ReadinessCheck(RpcRuntime runtime) {
    this.runtime = runtime;
  }

  @Override
  public HealthCheckResponse call() {
    RpcHealth health = runtime.health();
    HealthCheckResponseBuilder response =
        HealthCheckResponse.named("podrpc").status(health.ready());
    HealthDetails.of(health).forEach((name, value) -> response.withData(name, value.toString()));
    return response.build();
  }
}
