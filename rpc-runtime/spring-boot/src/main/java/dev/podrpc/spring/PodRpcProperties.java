package dev.podrpc.spring;

import dev.podrpc.Packing;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.NestedConfigurationProperty;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.util.unit.DataSize;

/**
 * The {@code podrpc.*} properties. A null leaves the builder's default. The descriptions below are
 * what an IDE shows.
 *
 * @param serviceName Name in requests, metrics and connections. Defaults to
 *     spring.application.name.
 * @param uri AMQP URI of the broker, or of each node of a cluster. Replaces spring.rabbitmq.*,
 *     except for its keys and trust.
 * @param hostId This pod's id. Defaults to POD_IP, joined with POD_UID if that is set.
 * @param heartbeat AMQP heartbeat, in whole seconds. Defaults to 5s.
 * @param breaker Policy of the targets that no pattern matches.
 * @param targets Policies for the targets that match a pattern, under names of your choice.
 * @param breakerIdleTime Time after its last call at which a breaker is evicted. Defaults to 10m.
 * @param maxBreakers Number of breakers that are kept. Defaults to 50000.
 * @param maxBreakerKeys Number of a queue's keys that get a breaker. Defaults to 100.
 * @param maxCallsInFlight Number of calls that may be in flight to one target. Defaults to 10000.
 * @param staleCacheBytes Memory for the results of ServeStale methods. Defaults to 16MB.
 * @param criticalTargets Patterns of the targets whose open breaker makes this pod unready.
 * @param maxMessageBytes Largest message that is sent or taken. Defaults to 16MB.
 * @param maxJsonDepth Depth to which a message's JSON may nest. Defaults to 500.
 * @param handlers Number of handlers that may run at once for each queue. Defaults to 64.
 * @param prefetch Number of requests taken from a queue at once. Defaults to a quarter more than
 *     the handlers.
 * @param quorumQueues Whether shared queues are quorum queues. Defaults to false.
 * @param claimLog Whether pods share a stream to detect duplicates of delayed requests. Defaults to
 *     true, except on Amazon MQ.
 * @param delayExchange Existing exchange through which Go's delayed requests come.
 * @param startTimeout Time that serving waits for the broker at start-up. Defaults to 10s.
 * @param closeTimeout Time that running requests get to finish at shutdown. Defaults to 20s.
 * @param healthInterval Time between runs of the health checks. Defaults to 2s.
 * @param healthTimeout Time that a health check has to answer. Defaults to 2s.
 * @param queuePrefix Text before the name of every contract's queue.
 * @param methods Policies for the methods that match a pattern, under names of your choice.
 * @param propagateHeaders Headers that go on from a request to the calls that its handler makes.
 * @param propagateCancellation Whether a cancelled handler's own calls are cancelled too. Defaults
 *     to false.
 * @param maxBufferedBytes Memory for messages that are waiting. Defaults to an eighth of the heap.
 * @param maxStreams Number of streams that may be open in each direction. Defaults to 10000.
 * @param streamResumeTimeout Time for which either side of a stream may be without the broker, and
 *     the stream still go on. Zero turns resuming off. Defaults to 10s.
 * @param maxDeliveries Number of pods that may lose an idempotent request before it is given up.
 *     Defaults to 3.
 * @param giveUpAfter Time for which a pod works on a request that has no deadline. Defaults to 5m.
 * @param consumerTimeout The broker's consumer_timeout. Defaults to 30m.
 * @param packing Which calls may share an AMQP message. Defaults to safe.
 * @param keyLease Time for which a pod that has lost the broker keeps its session keys. Defaults to
 *     5s.
 * @param maxKeys Number of session keys that a pod may own for each queue. Defaults to 100000.
 * @param maxPools Number of pools that a pod may join for each queue. Defaults to 100.
 * @param eventRetryDelays Time that a failed event waits before each further try. Empty means that
 *     it is tried once. Defaults to 5s, 30s and 2m.
 * @param openTelemetry Whether to trace through the global OpenTelemetry, such as that of its Java
 *     agent. Defaults to false.
 * @param server How beans are served.
 */
@ConfigurationProperties(prefix = "podrpc", ignoreUnknownFields = false)
record PodRpcProperties(
    @Nullable String serviceName,
    @DefaultValue List<String> uri,
    @Nullable String hostId,
    @Nullable Duration heartbeat,
    @NestedConfigurationProperty @Nullable PolicyProperties breaker,
    @DefaultValue Map<String, Target> targets,
    @Nullable Duration breakerIdleTime,
    @Nullable Integer maxBreakers,
    @Nullable Integer maxBreakerKeys,
    @Nullable Integer maxCallsInFlight,
    @Nullable DataSize staleCacheBytes,
    @DefaultValue List<String> criticalTargets,
    @Nullable DataSize maxMessageBytes,
    @Nullable Integer maxJsonDepth,
    @Nullable Integer handlers,
    @Nullable Integer prefetch,
    @Nullable Boolean quorumQueues,
    @Nullable Boolean claimLog,
    @Nullable String delayExchange,
    @Nullable Duration startTimeout,
    @Nullable Duration closeTimeout,
    @Nullable Duration healthInterval,
    @Nullable Duration healthTimeout,
    @Nullable String queuePrefix,
    @DefaultValue Map<String, Methods> methods,
    @DefaultValue List<String> propagateHeaders,
    @Nullable Boolean propagateCancellation,
    @Nullable DataSize maxBufferedBytes,
    @Nullable Integer maxStreams,
    @Nullable Duration streamResumeTimeout,
    @Nullable Integer maxDeliveries,
    @Nullable Duration giveUpAfter,
    @Nullable Duration consumerTimeout,
    @Nullable Packing packing,
    @Nullable Duration keyLease,
    @Nullable Integer maxKeys,
    @Nullable Integer maxPools,
    @Nullable List<Duration> eventRetryDelays,
    @Nullable Boolean openTelemetry,
    @DefaultValue Server server) {
  /**
   * The policy of some methods.
   *
   * @param pattern Contract.method, with * for any run of characters.
   * @param timeout Replaces the timeout of the annotation.
   * @param attempts Number of attempts, the first included. Defaults to 1.
   * @param hedgeAfter Time with no answer after which another attempt is sent.
   * @param maxConcurrency Number of each method's handlers that may run at once in a pod.
   */
  record Methods(
      @Nullable String pattern,
      @Nullable Duration timeout,
      @Nullable Integer attempts,
      @Nullable Duration hedgeAfter,
      @Nullable Integer maxConcurrency) {}

  /**
   * The pattern is a value, because Spring drops a {@code *} from a map's key without a word.
   *
   * @param pattern Name of a target, with * for any run of characters.
   * @param breaker Policy of the targets that match. It starts from the built-in defaults.
   */
  record Target(
      @Nullable String pattern, @NestedConfigurationProperty @Nullable PolicyProperties breaker) {}

  /**
   * How beans are served.
   *
   * @param enabled Whether beans that implement a contract are served or subscribed.
   * @param excludedBeans Names of beans that implement a contract and are not to be served.
   * @param excludedContracts Contracts that a bean implements and that are not to be served.
   * @param gracePeriod Time for which a pod that is shutting down still answers on its own queues,
   *     after it has left the shared ones. It leaves sooner once it owns no session key and its
   *     DrainCondition beans hold. Defaults to 20s with session keys or such a bean, and otherwise
   *     to 0s.
   * @param validation Whether constraints on a contract's parameters are checked, if Bean
   *     Validation is present.
   */
  record Server(
      @DefaultValue("true") boolean enabled,
      @DefaultValue List<String> excludedBeans,
      @DefaultValue List<Class<?>> excludedContracts,
      @Nullable Duration gracePeriod,
      @DefaultValue("true") boolean validation) {}

  /** A URI holds a password. */
  @Override
  public String toString() {
    return "PodRpcProperties";
  }
}
