package dev.podrpc.spring;

import dev.podrpc.RpcRuntime;

/**
 * A bean that sets what no property can: a breaker listener, the JSON mapper, a test's clock. Each
 * runs once for each runtime, in {@code @Order}, after the properties have been applied. What it
 * throws fails the start.
 */
@FunctionalInterface
public interface RpcRuntimeCustomizer {
  /** Adjusts the builder of the application's runtime. */
  void customize(RpcRuntime.Builder builder);
}
