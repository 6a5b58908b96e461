package dev.podrpc;

import dev.podrpc.internal.amqp.Node;
import dev.podrpc.internal.breaker.Rules;
import dev.podrpc.internal.targets.Glob;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import java.util.stream.Stream;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** A runtime's options, with their defaults. A builder fills it, and a runtime reads a copy. */
final class Settings implements Cloneable {
  final String serviceName;
  List<Node> nodes = List.of();
  @Nullable SSLContext sslContext;
  Duration heartbeat = Duration.ofSeconds(5);
  @Nullable String hostId = hostIdIn(System.getenv());
  @Nullable MeterRegistry meterRegistry;
  @Nullable ObservationRegistry observationRegistry;

  BreakerPolicy breaker = BreakerPolicy.builder().build();
  List<Map.Entry<Glob, Rules>> breakersByPattern = List.of();
  List<Consumer<BreakerTransition>> breakerListeners = List.of();
  LongSupplier breakerClock = System::nanoTime;
  Duration breakerIdleTime = Duration.ofMinutes(10);
  int maxBreakers = 50_000;
  int maxBreakerKeys = 100;
  int maxCallsInFlight = 10_000;
  int staleCacheBytes = 16 << 20;
  List<Glob> criticalTargets = List.of();

  Consumer<JsonMapper.Builder> json = builder -> {};
  int maxMessageBytes = 16 << 20;
  int maxJsonDepth = 500;

  int handlers = 64;
  int prefetch; // Zero to follow the number of handlers.
  boolean quorumQueues;
  @Nullable String delayExchange;
  Duration startTimeout = Duration.ofSeconds(10);
  Duration closeTimeout = Duration.ofSeconds(20);
  Duration healthInterval = Duration.ofSeconds(2);
  Duration healthTimeout = Duration.ofSeconds(2);

  Settings(String serviceName) {
    this.serviceName = serviceName;
  }

  /** The id that Kubernetes' Downward API gives a pod, or null outside one. */
  static @Nullable String hostIdIn(Map<String, String> environment) {
    String ip = environment.getOrDefault("POD_IP", "").strip();
    String uid = environment.getOrDefault("POD_UID", "").strip();
    return ip.isEmpty() ? null : uid.isEmpty() ? ip : ip + "_" + uid;
  }

  /** The lists are immutable, so that a copy can share them. */
  static <T> List<T> plus(List<T> list, T element) {
    return Stream.concat(list.stream(), Stream.of(element)).toList();
  }

  /**
   * A crash makes every prefetched request's outcome unknown, so a shared queue gets few spare
   * ones. A pod's own queue dies with it anyway, and needs room for a ping to pass busy handlers.
   */
  int prefetch(boolean perPod) {
    return prefetch > 0
        ? prefetch
        : Math.min(65_535, handlers + Math.max(handlers / 4, perPod ? 16 : 1));
  }

  Settings copy() {
    try {
      return (Settings) clone();
    } catch (CloneNotSupportedException e) {
      throw new AssertionError(e);
    }
  }
}
