package dev.podrpc.spring;

import static dev.podrpc.spring.Options.ifSet;
import static dev.podrpc.spring.Options.intBytes;
import static dev.podrpc.spring.Options.required;

import dev.podrpc.MethodPolicy;
import dev.podrpc.RpcRuntime;
import java.time.Duration;

/** Hands the {@code podrpc.*} options to a runtime's builder. */
final class RuntimeOptions {
  private RuntimeOptions() {}

  static void apply(PodRpcProperties given, RpcRuntime.Builder builder) {
    ifSet(given.hostId(), builder::hostId);
    ifSet(given.heartbeat(), builder::heartbeat);
    ifSet(given.queuePrefix(), builder::queuePrefix);
    ifSet(given.packing(), builder::packing);
    ifSet(given.propagateCancellation(), builder::propagateCancellation);
    ifSet(given.maxJsonDepth(), builder::maxJsonDepth);
    ifSet(given.maxCallsInFlight(), builder::maxCallsInFlight);
    ifSet(given.maxStreams(), builder::maxStreams);
    ifSet(given.streamResumeTimeout(), builder::streamResumeTimeout);
    ifSet(given.keyLease(), builder::keyLease);
    ifSet(given.maxKeys(), builder::maxKeys);
    ifSet(given.maxPools(), builder::maxPools);
    ifSet(
        given.eventRetryDelays(),
        delays -> builder.eventRetryDelays(delays.toArray(Duration[]::new)));
    ifSet(given.handlers(), builder::handlers);
    ifSet(given.prefetch(), builder::prefetch);
    ifSet(given.maxDeliveries(), builder::maxDeliveries);
    ifSet(given.giveUpAfter(), builder::giveUpAfter);
    ifSet(given.consumerTimeout(), builder::consumerTimeout);
    ifSet(given.quorumQueues(), builder::quorumQueues);
    ifSet(given.claimLog(), builder::claimLog);
    ifSet(given.delayExchange(), builder::delayExchange);
    ifSet(given.startTimeout(), builder::startTimeout);
    ifSet(given.closeTimeout(), builder::closeTimeout);
    ifSet(given.healthInterval(), builder::healthInterval);
    ifSet(given.healthTimeout(), builder::healthTimeout);
    ifSet(given.breakerIdleTime(), builder::breakerIdleTime);
    ifSet(given.maxBreakers(), builder::maxBreakers);
    ifSet(given.maxBreakerKeys(), builder::maxBreakerKeys);
    ifSet(given.maxBufferedBytes(), size -> builder.maxBufferedBytes(size.toBytes()));
    ifSet(
        given.maxMessageBytes(),
        size -> builder.maxMessageBytes(intBytes(size, "podrpc.max-message-bytes")));
    ifSet(
        given.staleCacheBytes(),
        size -> builder.staleCacheBytes(intBytes(size, "podrpc.stale-cache-bytes")));
    builder.propagateHeaders(given.propagateHeaders().toArray(String[]::new));
    ifSet(given.breaker(), rules -> builder.breaker(rules.toPolicy("podrpc.breaker")));
    given.targets().forEach((name, target) -> apply("podrpc.targets." + name, target, builder));
    given.methods().forEach((name, method) -> apply("podrpc.methods." + name, method, builder));
    given.criticalTargets().forEach(builder::criticalTarget);
  }

  private static void apply(
      String path, PodRpcProperties.Methods methods, RpcRuntime.Builder builder) {
    String pattern = required(methods.pattern(), path + ".pattern");
    MethodPolicy.Builder policy = MethodPolicy.builder();
    try {
      ifSet(methods.timeout(), policy::timeout);
      ifSet(methods.attempts(), policy::attempts);
      ifSet(methods.hedgeAfter(), policy::hedgeAfter);
      ifSet(methods.maxConcurrency(), policy::maxConcurrency);
      builder.method(pattern, policy.build());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(path + ": " + e.getMessage());
    }
  }

  private static void apply(
      String path, PodRpcProperties.Target target, RpcRuntime.Builder builder) {
    builder.breaker(
        required(target.pattern(), path + ".pattern"),
        required(target.breaker(), "a rule under " + path + ".breaker")
            .toPolicy(path + ".breaker"));
  }
}
