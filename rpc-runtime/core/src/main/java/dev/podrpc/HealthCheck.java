package dev.podrpc;

/** Tries a service's real work. See {@link RpcRuntime#addHealthCheck}. */
@FunctionalInterface
public interface HealthCheck {
  /**
   * Returning false, throwing and taking too long are all failures. A late check is interrupted.
   */
  boolean isHealthy() throws Exception;
}
