package dev.podrpc.internal.hosting;

import dev.podrpc.MethodPolicy;
import dev.podrpc.Packing;
import dev.podrpc.RpcRuntime;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Hands the {@code podrpc.*} options to a runtime's builder. The broker is the framework's to name.
 */
public final class RuntimeSettings {
  private RuntimeSettings() {}

  public static void apply(Settings given, RpcRuntime.Builder builder) {
    given.ifSet("host-id", String.class, builder::hostId);
    given.ifSet("queue-prefix", String.class, builder::queuePrefix);
    given.ifSet("delay-exchange", String.class, builder::delayExchange);
    given.ifSet("packing", Packing.class, builder::packing);
    given.ifSet("propagate-cancellation", Boolean.class, builder::propagateCancellation);
    given.ifSet("quorum-queues", Boolean.class, builder::quorumQueues);
    given.ifSet("claim-log", Boolean.class, builder::claimLog);
    given.ifSet("open-telemetry", Boolean.class, builder::openTelemetry);
    given.ifSet("max-json-depth", Integer.class, builder::maxJsonDepth);
    given.ifSet("max-calls-in-flight", Integer.class, builder::maxCallsInFlight);
    given.ifSet("max-streams", Integer.class, builder::maxStreams);
    given.ifSet("max-keys", Integer.class, builder::maxKeys);
    given.ifSet("max-pools", Integer.class, builder::maxPools);
    given.ifSet("handlers", Integer.class, builder::handlers);
    given.ifSet("prefetch", Integer.class, builder::prefetch);
    given.ifSet("max-deliveries", Integer.class, builder::maxDeliveries);
    given.ifSet("max-breakers", Integer.class, builder::maxBreakers);
    given.ifSet("max-breaker-keys", Integer.class, builder::maxBreakerKeys);
    given.ifSet("heartbeat", Duration.class, builder::heartbeat);
    given.ifSet("stream-resume-timeout", Duration.class, builder::streamResumeTimeout);
    given.ifSet("key-lease", Duration.class, builder::keyLease);
    given.ifSet("give-up-after", Duration.class, builder::giveUpAfter);
    given.ifSet("consumer-timeout", Duration.class, builder::consumerTimeout);
    given.ifSet("start-timeout", Duration.class, builder::startTimeout);
    given.ifSet("close-timeout", Duration.class, builder::closeTimeout);
    given.ifSet("health-interval", Duration.class, builder::healthInterval);
    given.ifSet("health-timeout", Duration.class, builder::healthTimeout);
    given.ifSet("breaker-idle-time", Duration.class, builder::breakerIdleTime);
    given.bytes("max-buffered-bytes").ifPresent(builder::maxBufferedBytes);
    intBytes(given, "max-message-bytes").ifPresent(builder::maxMessageBytes);
    intBytes(given, "stale-cache-bytes").ifPresent(builder::staleCacheBytes);
    given
        .list("event-retry-delays", Duration.class)
        .ifPresent(delays -> builder.eventRetryDelays(delays.toArray(Duration[]::new)));
    given
        .list("propagate-headers", String.class)
        .orElse(List.of())
        .forEach(builder::propagateHeaders);
    given.list("critical-targets", String.class).orElse(List.of()).forEach(builder::criticalTarget);
    given.group("breaker").map(BreakerSettings::policy).ifPresent(builder::breaker);
    given.groups("targets").forEach(target -> applyTarget(target, builder));
    given.groups("methods").forEach(methods -> applyMethods(methods, builder));
  }

  private static void applyMethods(Settings methods, RpcRuntime.Builder builder) {
    String pattern = methods.required("pattern", String.class);
    MethodPolicy.Builder policy = MethodPolicy.builder();
    try {
      methods.ifSet("timeout", Duration.class, policy::timeout);
      methods.ifSet("attempts", Integer.class, policy::attempts);
      methods.ifSet("hedge-after", Duration.class, policy::hedgeAfter);
      methods.ifSet("max-concurrency", Integer.class, policy::maxConcurrency);
      builder.method(pattern, policy.build());
    } catch (IllegalArgumentException e) {
      throw new IllegalArgumentException(methods.path() + ": " + e.getMessage());
    }
  }

  private static void applyTarget(Settings target, RpcRuntime.Builder builder) {
    String pattern = target.required("pattern", String.class);
    Settings rules =
        target
            .group("breaker")
            .orElseThrow(
                () ->
                    new IllegalArgumentException(
                        "a rule under " + target.path() + ".breaker must be set"));
    builder.breaker(pattern, BreakerSettings.policy(rules));
  }

  private static Optional<Integer> intBytes(Settings given, String name) {
    return given
        .bytes(name)
        .map(
            size -> {
              if (size < 0 || size > Integer.MAX_VALUE) {
                throw new IllegalArgumentException(
                    "%s.%s must be from 0 to below 2GB, not %dB"
                        .formatted(given.path(), name, size));
              }
              return size.intValue();
            });
  }
}
