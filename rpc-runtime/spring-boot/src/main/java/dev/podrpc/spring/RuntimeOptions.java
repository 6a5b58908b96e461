package dev.podrpc.spring;

import static dev.podrpc.spring.Options.ifSet;
import static dev.podrpc.spring.Options.required;

import dev.podrpc.RpcRuntime;
import org.springframework.util.unit.DataSize;

/** Hands the {@code podrpc.*} options to a runtime's builder. */
final class RuntimeOptions {
  private RuntimeOptions() {}

  static void apply(PodRpcProperties given, RpcRuntime.Builder builder) {
    ifSet(given.hostId(), builder::hostId);
    ifSet(given.heartbeat(), builder::heartbeat);
    ifSet(given.breaker(), rules -> builder.breaker(rules.toPolicy("podrpc.breaker")));
    given.targets().forEach((name, target) -> apply("podrpc.targets." + name, target, builder));
    ifSet(given.breakerIdleTime(), builder::breakerIdleTime);
    ifSet(given.maxBreakers(), builder::maxBreakers);
    ifSet(given.maxBreakerKeys(), builder::maxBreakerKeys);
    ifSet(given.maxCallsInFlight(), builder::maxCallsInFlight);
    ifSet(
        given.staleCacheBytes(), size -> builder.staleCacheBytes(bytes("stale-cache-bytes", size)));
    given.criticalTargets().forEach(builder::criticalTarget);
    ifSet(
        given.maxMessageBytes(), size -> builder.maxMessageBytes(bytes("max-message-bytes", size)));
    ifSet(given.maxJsonDepth(), builder::maxJsonDepth);
    ifSet(given.handlers(), builder::handlers);
    ifSet(given.prefetch(), builder::prefetch);
    ifSet(given.quorumQueues(), builder::quorumQueues);
    ifSet(given.delayExchange(), builder::delayExchange);
    ifSet(given.startTimeout(), builder::startTimeout);
    ifSet(given.closeTimeout(), builder::closeTimeout);
    ifSet(given.healthInterval(), builder::healthInterval);
    ifSet(given.healthTimeout(), builder::healthTimeout);
  }

  private static void apply(
      String path, PodRpcProperties.Target target, RpcRuntime.Builder builder) {
    builder.breaker(
        required(target.pattern(), path + ".pattern"),
        required(target.breaker(), "a rule under " + path + ".breaker")
            .toPolicy(path + ".breaker"));
  }

  private static int bytes(String property, DataSize size) {
    if (size.isNegative() || size.toBytes() > Integer.MAX_VALUE) {
      throw new IllegalArgumentException(
          "podrpc." + property + " must be from 0 to below 2GB, not " + size);
    }
    return (int) size.toBytes();
  }
}
