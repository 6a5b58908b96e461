package dev.podrpc.internal.hosting;

import dev.podrpc.BreakerState;
import dev.podrpc.RpcHealth;
import java.util.LinkedHashMap;
import java.util.Map;

/** What a readiness endpoint shows about a runtime. */
public final class HealthDetails {
  private HealthDetails() {}

  /** Breakers are only counted, as there may be tens of thousands. */
  public static Map<String, Object> of(RpcHealth health) {
    Map<String, Object> details = new LinkedHashMap<>();
    details.put("problems", health.problems());
    details.put("warnings", health.warnings());
    details.put("connections", health.connections());
    details.put("consumers", health.consumers());
    details.put("checks", health.checks());
    details.put(
        "openBreakers",
        health.breakers().values().stream().filter(BreakerState.OPEN::equals).count());
    return details;
  }
}
