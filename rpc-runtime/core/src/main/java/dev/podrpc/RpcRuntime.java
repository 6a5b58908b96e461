package dev.podrpc;

import static java.util.Objects.requireNonNull;

import dev.podrpc.generated.Binding;
import dev.podrpc.generated.Contract;
import dev.podrpc.generated.Stub;
import dev.podrpc.internal.breaker.Rules;
import dev.podrpc.internal.client.BuiltInCalls;
import dev.podrpc.internal.client.Client;
import dev.podrpc.internal.client.ClientOptions;
import dev.podrpc.internal.client.HealthWatch;
import dev.podrpc.internal.client.InterceptingCaller;
import dev.podrpc.internal.client.Invocation;
import dev.podrpc.internal.context.Headers;
import dev.podrpc.internal.contract.BoundMethod;
import dev.podrpc.internal.contract.Glob;
import dev.podrpc.internal.contract.MethodRules;
import dev.podrpc.internal.contract.QueueNames;
import dev.podrpc.internal.health.HealthOptions;
import dev.podrpc.internal.json.Mappers;
import dev.podrpc.internal.rules.Defaults;
import dev.podrpc.internal.server.EventQueue;
import dev.podrpc.internal.server.KeyOptions;
import dev.podrpc.internal.server.Server;
import dev.podrpc.internal.server.ServerOptions;
import dev.podrpc.internal.server.Servers;
import dev.podrpc.internal.targets.Policies;
import dev.podrpc.internal.targets.Targets;
import dev.podrpc.internal.telemetry.Telemetry;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.thread.SystemScheduler;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.Transport;
import dev.podrpc.internal.transport.amqp.BrokerAddress;
import dev.podrpc.internal.transport.amqp.BrokerOptions;
import dev.podrpc.internal.transport.amqp.Login;
import dev.podrpc.internal.transport.amqp.link.AmqpTransport;
import dev.podrpc.internal.wire.EnvelopeFormat;
import dev.podrpc.internal.wire.PodReport;
import dev.podrpc.internal.wire.WireFormat;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.json.JsonMapper;

/**
 * A service's connection to the broker, and the breakers that all its clients share. Make one for
 * each process, hand it to generated clients, and {@link #serve} with it. It is thread-safe, and
 * reconnects by itself until it is closed. It retries a call only if a {@link MethodPolicy} says
 * so.
 */
public final class RpcRuntime implements AutoCloseable {
  private static final Logger log = LoggerFactory.getLogger(RpcRuntime.class);

  private final Scheduler scheduler;
  private final BrokerOptions broker;
  private final ServerOptions serverOptions;
  private final HealthOptions healthOptions;
  private final Duration startTimeout;
  private final List<Duration> eventRetryDelays;
  private final List<Glob> criticalTargets;
  private final BreakerEvents breakerEvents;
  private final Targets targets;
  private final Client client;
  private final Servers servers;
  private volatile boolean closed;

  private RpcRuntime(
      Builder options, Scheduler scheduler, Function<WireFormat, Transport> transports) {
    JacksonVersion.check();
    this.scheduler = scheduler;
    broker = options.brokerOptions();
    serverOptions = options.serverOptions();
    healthOptions = new HealthOptions(options.healthInterval, options.healthTimeout);
    startTimeout = options.startTimeout;
    eventRetryDelays = options.eventRetryDelays;
    criticalTargets = List.copyOf(options.criticalTargets);
    EnvelopeFormat format =
        new EnvelopeFormat(
            Mappers.create(options.maxMessageBytes, options.maxJsonDepth, options.json),
            options.maxMessageBytes);
    format.warmUp();
    Transport transport = transports.apply(format);
    Telemetry telemetry =
        new Telemetry(options.meterRegistry, options.observationRegistry, options.openTelemetry);
    breakerEvents = new BreakerEvents(options.breakerListeners, telemetry.meters());
    targets =
        new Targets(
            options.serviceName,
            new Policies(options.breaker.rules(), List.copyOf(options.breakersByPattern)),
            new Targets.Limits(
                options.breakerIdleTime, options.maxBreakers, options.maxBreakerKeys),
            options.breakerClock,
            telemetry.meters(),
            breakerEvents);
    // Removing the meters of thousands of targets takes too long for the timer's thread.
    Future<?> unused =
        scheduler.every(Duration.ofSeconds(1), () -> scheduler.inBackground(targets::evictIdle));
    client =
        new Client(
            options.clientOptions(),
            transport,
            targets,
            format,
            telemetry,
            scheduler,
            new Exceptions(format.mapper()));
    servers =
        new Servers(
            serverOptions,
            new KeyOptions(options.keyLease, options.maxKeys, options.maxPools),
            transport,
            client::forward,
            healthOptions,
            format,
            telemetry,
            scheduler,
            new ExceptionMappings(Map.copyOf(options.exceptionMappings)));
  }

  /** Starts a runtime for a service, whose name goes in its requests, metrics and connections. */
  public static Builder builder(String serviceName) {
    return new Builder(QueueNames.check("service name", serviceName));
  }

  /**
   * Sends a request that no contract describes, through its queue's breaker, and waits. An error
   * reply is returned like any other.
   *
   * @throws RpcException if no reply came, or it was no envelope
   */
  public RpcResponse sendRequest(RpcRequest request) {
    return client.caller().call(request.invocation());
  }

  /**
   * Serves contracts, each from {@code XServer.bind}, and returns once their queues are consumed.
   * Contracts that share a queue must come in one call.
   *
   * @throws IllegalArgumentException if two methods claim one route on one queue
   * @throws IllegalStateException if a queue is served already, or a host id is needed and missing
   * @throws BrokerUnavailableException if the broker refuses, or the start timeout passes
   */
  public RpcServer serve(Binding... bindings) {
    return new RpcServer(started("serve", servers.start(handlersOf(bindings))));
  }

  /**
   * Subscribes a durable queue to events, each from {@code XSubscriber.bind}, and returns once it
   * is consumed. The pods that name the same queue share its events. Each is handled at least once,
   * in no promised order. If its handler throws, it is tried again after each of {@link
   * Builder#eventRetryDelays}, and then kept in the queue {@code <queue>.failed}.
   *
   * @param queue it gets the runtime's {@code queuePrefix}
   * @throws IllegalStateException if this runtime uses the queue already
   * @throws BrokerUnavailableException if the broker refuses, or the start timeout passes
   */
  public RpcSubscription subscribe(String queue, Binding... bindings) {
    String name = client.queuePrefix() + QueueNames.check("queue", queue);
    QueueNames.check("queue for failed events", name + ".failed");
    return subscribe(servers.newEventQueue(name, eventRetryDelays), bindings);
  }

  /**
   * Gives this pod every event that is published while it is connected. An event whose handler
   * throws is not tried again. See {@link RpcSubscription#onMissed}.
   *
   * @throws BrokerUnavailableException if the broker refuses, or the start timeout passes
   */
  public RpcSubscription subscribeEachPod(Binding... bindings) {
    return subscribe(servers.newEventQueue(null, List.of()), bindings);
  }

  private RpcSubscription subscribe(EventQueue queue, Binding... bindings) {
    return new RpcSubscription(
        started("subscribe", servers.subscribe(handlersOf(bindings), queue)), queue);
  }

  private static List<BoundMethod> handlersOf(Binding... bindings) {
    return Arrays.stream(bindings).flatMap(each -> each.handlers().stream()).toList();
  }

  private Server started(String method, Server server) {
    BrokerProblem problem = server.awaitServing(startDeadline());
    if (problem != null) {
      server.abandon();
      throw new BrokerUnavailableException(
          "RpcRuntime." + method, String.join(", ", server.queues()), problem.text(), false);
    }
    return server;
  }

  /** The session keys that this pod owns. Contracts that share a queue share their keys. */
  public RpcSessions sessions(Class<?> contract) {
    return new RpcSessions(servers.tables().keys(sharedQueue(contract)), this::startDeadline);
  }

  /** The pools that this pod is in. Contracts that share a queue share their pools. */
  public RpcPools pools(Class<?> contract) {
    return new RpcPools(servers.tables().pools(sharedQueue(contract)), this::startDeadline);
  }

  /**
   * The id that callers use to reach this pod. They should treat it as opaque.
   *
   * @throws IllegalStateException if neither the builder nor the environment gave one
   */
  public String hostId() {
    return serverOptions.requireHostId();
  }

  /**
   * Adds a check of this service's real work, and waits for its first result. While any check
   * fails, the pod reports itself degraded, is not ready, and leaves its shared queues; it keeps
   * its own.
   */
  public void addHealthCheck(String name, HealthCheck check) {
    servers.checks().add(QueueNames.check("health check's name", name), check::isHealthy);
  }

  /**
   * Starts the matching methods in this pod only while a condition holds. Otherwise their requests
   * go to another pod, or wait, and the pod still serves its other methods. If no pod accepts one
   * in time, its caller gets {@code OVERLOADED}.
   *
   * <p>The condition is asked before each start, on one of the runtime's threads, and should be
   * quick. If it throws, that counts as false. It is asked again once the last handler has its
   * result, or has had 10 ms. So a handler that records its session first is seen by the next
   * start.
   *
   * @param methods {@code Contract.method}, where {@code *} stands for any run of characters
   */
  public void acceptWhile(String methods, BooleanSupplier condition) {
    servers.acceptWhile(Require.methodPattern(methods), requireNonNull(condition, "condition"));
  }

  /**
   * Adds an action that runs once, when the first {@link RpcServer#drain} or close begins. By then
   * the server has left its shared queues. It still serves its own, and can make calls, so the
   * action can hand sessions to other pods. Draining and closing wait for it, within the close
   * timeout. If draining has begun already, it starts now. What it throws is logged.
   */
  public void onDrain(Runnable action) {
    servers.onDrain(requireNonNull(action, "action"));
  }

  /**
   * Asks a target for its health at each interval, and holds its breaker open while that is bad.
   * For one pod, a single degraded report is enough. For any target, so are three checks in a row
   * that are degraded or unanswered. The watch of a pod ends by itself once the pod has been gone
   * for {@link Builder#breakerIdleTime}.
   */
  public RpcHealth.Watch watchHealth(RpcTarget target) {
    return new HealthWatch(
            target.queueWith(client.queuePrefix()),
            target.isPerPod(),
            healthOptions,
            client,
            targets,
            scheduler)
        ::close;
  }

  /**
   * The host ids of the live pods that serve a contract, in order. It asks them through the broker,
   * and returns half a second after the last answer, or after 3 seconds. Go pods, 0.1.0 pods and
   * pods with no host id are not found.
   *
   * @throws RpcException if the broker is down or refuses, or the breaker of the shared queue is
   *     cooling down
   */
  public List<String> pods(Class<?> contract) {
    return describe(contract).stream()
        .map(RpcPod::hostId)
        .filter(id -> !id.isEmpty())
        .distinct()
        .toList();
  }

  /**
   * The state, the load and the recent latency of each live pod that serves a contract, in the
   * order of their host ids. It asks them as {@link #pods} does, and also finds those with no host
   * id.
   *
   * @throws RpcException as {@link #pods} does
   */
  public List<RpcPod> describe(Class<?> contract) {
    Invocation<List<PodReport>> search =
        BuiltInCalls.findPods(sharedQueue(contract), Duration.ofMillis(Defaults.TIMEOUT_MILLIS));
    return client.caller().call(search).stream()
        .filter(pod -> pod.contracts().contains(contract.getSimpleName()))
        .map(RpcPod::new)
        .toList();
  }

  /** A new way to hold targets open. {@code source} names it in logs and errors. */
  public TargetControl targetControl(String source) {
    return new SourceHolds(targets, source, client.queuePrefix());
  }

  /** The state of connections, consumers, checks and breakers. It does no I/O. */
  public RpcHealth health() {
    return new RpcHealth(!closed, client, servers, targets.phases(), criticalTargets);
  }

  /** For generated clients. */
  public Stub<RpcException> stub(Contract contract) {
    client.prepare(contract.descriptor());
    return new ClientStub(client, contract.descriptor(), null, null);
  }

  /**
   * For podrpc's own command line, whose requests pass through the breakers like any others.
   *
   * @hidden
   */
  @SuppressWarnings({"exports", "InvalidBlockTag"}) // Error Prone does not know @hidden.
  public InterceptingCaller caller() {
    return client.caller();
  }

  /** The queues that its servers take requests from, for tests to delete. */
  List<String> queuesInUse() {
    return servers.queuesInUse();
  }

  /** How much of each limited thing the runtime holds, for tests. */
  Map<String, Long> holdings() {
    Map<String, Long> all = new TreeMap<>(client.holdings());
    all.putAll(servers.holdings());
    return all;
  }

  /**
   * Closes every server, whose handlers can still make calls, and then the connections, all within
   * the close timeout. Calls in flight then, and later ones, get {@link
   * BrokerUnavailableException}.
   */
  @Override
  public void close() {
    long deadline = scheduler.now() + serverOptions.closeTimeout().toNanos();
    closed = true;
    servers.close(deadline);
    client.close(deadline);
    scheduler.close();
    breakerEvents.close();
    targets.close();
  }

  @Override
  public String toString() {
    return "RpcRuntime[" + broker.clientName() + " on " + broker.addresses() + "]";
  }

  private String sharedQueue(Class<?> contract) {
    return RpcTarget.shared(contract).queueWith(client.queuePrefix());
  }

  private long startDeadline() {
    return scheduler.now() + startTimeout.toNanos();
  }

  /** A runtime's options. Each method throws {@link IllegalArgumentException} for a bad value. */
  public static final class Builder {
    private final String serviceName;
    private List<BrokerAddress> addresses = List.of();
    private @Nullable Supplier<Login> login;
    private @Nullable Supplier<SSLContext> sslContext;
    private Duration heartbeat = Duration.ofSeconds(5);
    private @Nullable String hostId = hostIdIn(System.getenv());
    private @Nullable MeterRegistry meterRegistry;
    private @Nullable ObservationRegistry observationRegistry;

    private boolean openTelemetry;
    private BreakerPolicy breaker = BreakerPolicy.builder().build();
    private final List<Map.Entry<Glob, Rules>> breakersByPattern = new ArrayList<>();
    private final List<Consumer<BreakerTransition>> breakerListeners = new ArrayList<>();
    private LongSupplier breakerClock = System::nanoTime;
    private Duration breakerIdleTime = Duration.ofMinutes(10);
    private int maxBreakers = 50_000;
    private int maxBreakerKeys = 100;
    private int maxCallsInFlight = 10_000;
    private int maxStreams = 10_000;
    private Duration streamResumeTimeout = Duration.ofSeconds(10);
    private long maxBufferedBytes = Runtime.getRuntime().maxMemory() / 8;
    private int staleCacheBytes = 16 << 20;
    private final List<Glob> criticalTargets = new ArrayList<>();

    private Consumer<JsonMapper.Builder> json = builder -> {};
    private int maxMessageBytes = 16 << 20;
    private int maxJsonDepth = 500;

    private Duration keyLease = Duration.ofSeconds(5);
    private int maxKeys = 100_000;
    private int maxPools = 100;
    private List<Duration> eventRetryDelays =
        List.of(Duration.ofSeconds(5), Duration.ofSeconds(30), Duration.ofMinutes(2));
    private int handlers = 64;
    private int prefetch;
    private int maxDeliveries = 3;
    private Duration giveUpAfter = Duration.ofMinutes(5);
    private Duration consumerTimeout = Duration.ofMinutes(30);
    private boolean quorumQueues;
    private @Nullable Boolean claimLog;
    private @Nullable String delayExchange;
    private Duration startTimeout = Duration.ofSeconds(10);
    private Duration closeTimeout = Duration.ofSeconds(20);
    private Duration healthInterval = Duration.ofSeconds(2);
    private Duration healthTimeout = Duration.ofSeconds(2);

    private Packing packing = Packing.SAFE;
    private String queuePrefix = "";
    private final List<Map.Entry<Glob, MethodRules>> methods = new ArrayList<>();
    private final List<RpcInterceptor> clientInterceptors = new ArrayList<>();
    private final List<RpcInterceptor> serverInterceptors = new ArrayList<>();
    private final Map<Class<?>, Function<Throwable, @Nullable RpcStatusException>>
        exceptionMappings = new HashMap<>();
    private final Set<String> propagatedHeaders = new HashSet<>();
    private boolean propagateCancellation;
    private @Nullable Executor handlerExecutor;
    private @Nullable Executor callbackExecutor;

    private Builder(String serviceName) {
      this.serviceName = serviceName;
    }

    /**
     * The broker, or each node of a cluster, as {@code amqp[s]://user:password@host:port/vhost}.
     */
    public Builder uri(String... uris) {
      Require.that(Arrays.stream(uris).allMatch(Objects::nonNull), "a broker URI is null");
      this.addresses = Arrays.stream(uris).map(BrokerAddress::parse).toList();
      return this;
    }

    /**
     * The keys and trust for {@code amqps}; by default the JVM's. Host names are always checked.
     */
    public Builder sslContext(SSLContext context) {
      requireNonNull(context);
      return sslContextSupplier(() -> context);
    }

    /**
     * As {@link #sslContext}, but the supplier is asked for each new connection, so that a renewed
     * certificate is used with no restart.
     */
    public Builder sslContextSupplier(Supplier<SSLContext> supplier) {
      this.sslContext = requireNonNull(supplier);
      return this;
    }

    /**
     * Replaces the user and the password of the URIs. The supplier is asked for each new
     * connection, and before a token expires. Several threads may ask at once, and each connection
     * waits for its answer, so give any I/O a timeout. If it throws, it is asked again later.
     */
    public Builder credentials(Supplier<RpcCredentials> supplier) {
      requireNonNull(supplier);
      this.login = () -> requireNonNull(supplier.get(), "the credentials are null").login();
      return this;
    }

    /**
     * The AMQP heartbeat, in whole seconds; 5 by default. A connection that goes silent is dropped
     * after about two heartbeats.
     */
    public Builder heartbeat(Duration interval) {
      Require.that(
          interval.toSeconds() >= 1 && interval.toSeconds() <= 65_535,
          "heartbeat is from 1 to 65,535 seconds, not " + interval);
      this.heartbeat = interval;
      return this;
    }

    /** This pod's id; by default {@code POD_IP}, or {@code <POD_IP>_<POD_UID>} if both are set. */
    public Builder hostId(String hostId) {
      this.hostId = QueueNames.check("host id", hostId);
      return this;
    }

    /**
     * Goes before the name of every contract's queue, so that several fleets can share a broker.
     * Queues that are given by name do not get it.
     */
    public Builder queuePrefix(String prefix) {
      this.queuePrefix = prefix.isEmpty() ? prefix : QueueNames.check("queue prefix", prefix);
      return this;
    }

    /**
     * The policy of the methods whose {@code Contract.method} matches, where {@code *} stands for
     * any run of characters. The match with the most literal characters wins, with all its
     * settings. A pattern with {@code *} does not hedge a method that cannot be hedged. An exact
     * name that would is refused when the client is made.
     */
    public Builder method(String pattern, MethodPolicy policy) {
      methods.add(Map.entry(Require.methodPattern(pattern), policy.rules()));
      return this;
    }

    /**
     * Adds an interceptor around this runtime's calls, outside their retries and fallbacks. The
     * first is the outermost.
     */
    public Builder clientInterceptor(RpcInterceptor interceptor) {
      clientInterceptors.add(requireNonNull(interceptor));
      return this;
    }

    /** Adds an interceptor around this runtime's handlers. The first is the outermost. */
    public Builder serverInterceptor(RpcInterceptor interceptor) {
      serverInterceptors.add(requireNonNull(interceptor));
      return this;
    }

    /**
     * Gives the error reply for an exception that a handler or a server interceptor throws. The
     * rule for the most specific class applies. If it returns null or throws, the caller gets a
     * plain 500.
     */
    public <E extends Throwable> Builder mapException(
        Class<E> type, Function<? super E, @Nullable RpcStatusException> rule) {
      requireNonNull(rule);
      if (exceptionMappings.put(requireNonNull(type), thrown -> rule.apply(type.cast(thrown)))
          != null) {
        log.warn(
            "mapException was given a second rule for {}, which replaces the first",
            type.getName());
      }
      return this;
    }

    /**
     * Names headers that go on from a request to the calls that its handler makes with this
     * runtime. By default none do.
     */
    public Builder propagateHeaders(String... names) {
      Arrays.stream(names).map(Headers::name).forEach(propagatedHeaders::add);
      return this;
    }

    /**
     * Whether the calls that a handler makes with this runtime are cancelled when its request is.
     * By default they are not.
     */
    public Builder propagateCancellation(boolean propagate) {
      this.propagateCancellation = propagate;
      return this;
    }

    /**
     * Runs handlers on this executor, of virtual threads for example. {@link #handlers} still
     * limits them, so give it at least that many threads. A request that it rejects is refused as
     * {@code OVERLOADED}. It must not run tasks on the thread that submits them. The runtime
     * neither shuts it down nor interrupts its threads.
     */
    public Builder handlerExecutor(Executor executor) {
      this.handlerExecutor = requireNonNull(executor);
      return this;
    }

    /**
     * Completes the futures of calls on this executor, and so runs what is chained to them. A call
     * cannot end while the executor has no thread for it. It must not run tasks on the thread that
     * submits them.
     */
    public Builder callbackExecutor(Executor executor) {
      this.callbackExecutor = requireNonNull(executor);
      return this;
    }

    /**
     * Which calls may share an AMQP message; {@link Packing#SAFE} by default. No call ever waits
     * for a pack to fill.
     */
    public Builder packing(Packing packing) {
      this.packing = requireNonNull(packing);
      return this;
    }

    /** Where meters go; by default nowhere. */
    public Builder meterRegistry(MeterRegistry registry) {
      this.meterRegistry = requireNonNull(registry);
      return this;
    }

    /** Where calls are observed, for traces. Its handlers then make the call timers too. */
    public Builder observationRegistry(ObservationRegistry registry) {
      this.observationRegistry = requireNonNull(registry);
      return this;
    }

    /**
     * Whether calls and handlers are traced through the global OpenTelemetry, which its Java agent
     * provides. It needs {@code opentelemetry-api} on the class path. Leave it off if the {@link
     * #observationRegistry} has a tracer, or each call gets two spans. The default is false.
     */
    public Builder openTelemetry(boolean enabled) {
      this.openTelemetry = enabled;
      return this;
    }

    /** The policy of targets that no pattern matches. */
    public Builder breaker(BreakerPolicy policy) {
      this.breaker = requireNonNull(policy);
      return this;
    }

    /**
     * The policy of the targets that match, where {@code *} stands for any run of characters. The
     * match with the most literal characters wins. What matches a queue matches its keys too.
     */
    public Builder breaker(String queuePattern, BreakerPolicy policy) {
      breakersByPattern.add(Map.entry(new Glob(queuePattern), policy.rules()));
      return this;
    }

    /** Adds a listener, which has a thread of its own. It misses events once 10,000 are waiting. */
    public Builder breakerListener(Consumer<BreakerTransition> listener) {
      breakerListeners.add(requireNonNull(listener));
      return this;
    }

    /**
     * Replaces the clock of breakers and stale results, for tests. It gives monotonic nanoseconds.
     * Timeouts still use the real clock.
     */
    public Builder breakerClock(LongSupplier nanoTime) {
      this.breakerClock = requireNonNull(nanoTime);
      return this;
    }

    /** How long after its last call began a breaker is evicted; 10 minutes by default. */
    public Builder breakerIdleTime(Duration time) {
      this.breakerIdleTime = Require.positive("breakerIdleTime", time);
      return this;
    }

    /** How many breakers are kept; 50,000 by default. Past it, the least used are evicted. */
    public Builder maxBreakers(int count) {
      this.maxBreakers = Require.atLeast(1, "maxBreakers", count);
      return this;
    }

    /** How many keys of a queue get a breaker; 100 by default. Later ones share the queue's. */
    public Builder maxBreakerKeys(int count) {
      this.maxBreakerKeys = Require.atLeast(1, "maxBreakerKeys", count);
      return this;
    }

    /** How many calls may be in flight to one target; 10,000 by default. */
    public Builder maxCallsInFlight(int count) {
      this.maxCallsInFlight = Require.atLeast(1, "maxCallsInFlight", count);
      return this;
    }

    /**
     * How many streams this runtime may be reading, and how many it may be sending; 10,000 each by
     * default.
     */
    public Builder maxStreams(int count) {
      this.maxStreams = Require.atLeast(1, "maxStreams", count);
      return this;
    }

    /**
     * For how long the caller or the pod of a stream may be without the broker, and the stream
     * still go on; 10 seconds by default. Give both sides the same value. It also delays noticing
     * that the other side has died. Zero turns resuming off.
     */
    public Builder streamResumeTimeout(Duration timeout) {
      this.streamResumeTimeout =
          timeout.isZero() ? timeout : Require.positive("streamResumeTimeout", timeout);
      return this;
    }

    /**
     * The memory for messages, for the calling side and again for the serving side; by default an
     * eighth of the JVM's heap. A caller counts unwritten requests, and unread replies and items.
     * As it nears the limit its streams slow down, and at the limit it throws {@link
     * TooManyCallsException}. A pod counts the requests that it holds, and unwritten replies and
     * items. At the limit, further requests wait in the broker.
     */
    public Builder maxBufferedBytes(long bytes) {
      Require.that(bytes >= 1, "maxBufferedBytes must be at least 1, not " + bytes);
      this.maxBufferedBytes = bytes;
      return this;
    }

    /** The memory for the results of {@code @ServeStale} methods; 16 MiB by default. */
    public Builder staleCacheBytes(int bytes) {
      this.staleCacheBytes = Require.atLeast(0, "staleCacheBytes", bytes);
      return this;
    }

    /** Makes the runtime not ready while the breaker of a target that matches is open. */
    public Builder criticalTarget(String queuePattern) {
      criticalTargets.add(new Glob(queuePattern));
      return this;
    }

    /**
     * Adjusts the JSON mapper, for example to add a module. Whatever it sets, a message can never
     * choose a Java type by its class name.
     */
    public Builder json(Consumer<JsonMapper.Builder> adjust) {
      this.json = json.andThen(adjust);
      return this;
    }

    /** The largest message that is sent or taken; 16 MiB by default. Match it to the broker's. */
    public Builder maxMessageBytes(int bytes) {
      this.maxMessageBytes = Require.atLeast(4096, "maxMessageBytes", bytes);
      return this;
    }

    /** How deep a message's JSON may nest, its envelope included; 500 by default. */
    public Builder maxJsonDepth(int levels) {
      this.maxJsonDepth = Require.atLeast(4, "maxJsonDepth", levels);
      return this;
    }

    /**
     * For how long a pod may be without the broker and keep its session keys; 5 seconds by default.
     * The keys of a pod that has died cannot be used for this long.
     */
    public Builder keyLease(Duration lease) {
      Require.that(
          lease.toSeconds() >= 1 && lease.compareTo(Duration.ofDays(1)) <= 0,
          "keyLease is from 1 second to 1 day, not " + lease);
      this.keyLease = lease;
      return this;
    }

    /** How many session keys of one queue this pod may own; 100,000 by default. */
    public Builder maxKeys(int count) {
      this.maxKeys = Require.atLeast(1, "maxKeys", count);
      return this;
    }

    /** How many pools of one queue this pod may be in; 100 by default. */
    public Builder maxPools(int count) {
      this.maxPools = Require.atLeast(1, "maxPools", count);
      return this;
    }

    /**
     * How long an event of a durable subscription waits before each further try; by default 5
     * seconds, 30 seconds and 2 minutes. With none, an event is tried once.
     */
    public Builder eventRetryDelays(Duration... delays) {
      this.eventRetryDelays = Arrays.stream(delays).map(Require::delay).toList();
      return this;
    }

    /** How many handlers may run at once for each served queue; 64 by default. */
    public Builder handlers(int count) {
      this.handlers = Require.atLeast(1, "handlers", count);
      return this;
    }

    /**
     * How many requests a pod takes from a queue at once; by default three eighths more than its
     * handlers. It also bounds the handlers that have returned a future and not yet completed it,
     * which by default are a quarter more than the handlers.
     */
    public Builder prefetch(int count) {
      Require.that(count >= 1 && count <= 65_535, "prefetch is from 1 to 65,535, not " + count);
      this.prefetch = count;
      return this;
    }

    /**
     * How many times an idempotent request is given to a pod that then loses it; 3 by default.
     * After that it is answered with 500 {@code TOO_MANY_DELIVERIES}, since it may be what crashes
     * the pods.
     */
    public Builder maxDeliveries(int count) {
      this.maxDeliveries = Require.atLeast(1, "maxDeliveries", count);
      return this;
    }

    /**
     * How long a pod works on a request that expects a reply but has no deadline, as those from Go
     * do; 5 minutes by default. It then answers 504 {@code GAVE_UP}. An event that takes this long
     * counts as failed. The handler is not stopped.
     */
    public Builder giveUpAfter(Duration time) {
      this.giveUpAfter = Require.positive("giveUpAfter", time);
      return this;
    }

    /**
     * The broker's {@code consumer_timeout}; 30 minutes by default, as in RabbitMQ. A request that
     * is still running shortly before that is acknowledged, so that the broker does not deliver it
     * again.
     */
    public Builder consumerTimeout(Duration time) {
      this.consumerTimeout = Require.positive("consumerTimeout", time);
      return this;
    }

    /**
     * Whether a shared queue that does not exist is made a quorum queue. By default it gets the
     * virtual host's default type. A queue that exists is used with the type that it has.
     */
    public Builder quorumQueues(boolean quorum) {
      this.quorumQueues = quorum;
      return this;
    }

    /**
     * Whether the pods of a queue share a RabbitMQ stream, by which they detect duplicates of
     * delayed requests. Without it, one that is not idempotent can run on two pods after the broker
     * crashes. It is on by default, unless a URI has a host name of Amazon MQ, which does not
     * support streams.
     */
    public Builder claimLog(boolean enabled) {
      this.claimLog = enabled;
      return this;
    }

    /**
     * Binds each served queue to an existing exchange, through which Go's delayed requests come.
     */
    public Builder delayExchange(String exchange) {
      this.delayExchange = QueueNames.check("exchange", exchange);
      return this;
    }

    /**
     * How long {@code serve}, a claim of a key and joining a pool wait for the broker; 10 seconds
     * by default.
     */
    public Builder startTimeout(Duration timeout) {
      this.startTimeout = Require.positive("startTimeout", timeout);
      return this;
    }

    /** How long {@code close} may take; 20 seconds by default. */
    public Builder closeTimeout(Duration timeout) {
      this.closeTimeout = Require.positive("closeTimeout", timeout);
      return this;
    }

    /** How often health checks run and watched targets are asked; 2 seconds by default. */
    public Builder healthInterval(Duration interval) {
      this.healthInterval = Require.positive("healthInterval", interval);
      return this;
    }

    /** How long a health check or a watched target has to answer; 2 seconds by default. */
    public Builder healthTimeout(Duration timeout) {
      this.healthTimeout = Require.positive("healthTimeout", timeout);
      return this;
    }

    /**
     * Makes the runtime, which connects in the background: the broker need not be up.
     *
     * @throws IllegalStateException if no URI was given, or Jackson is older than 3.1
     */
    public RpcRuntime build() {
      if (addresses.isEmpty()) {
        throw new IllegalStateException("no broker is named: call uri(...) on the builder");
      }
      Require.that(
          sslContext == null || addresses.stream().allMatch(BrokerAddress::tls),
          "an sslContext is given, but a URI is not amqps://, and would not use it");
      if (addresses.stream().map(BrokerAddress::tls).distinct().count() > 1) {
        log.warn(
            "Only some of {} use TLS. The runtime may connect to any, and would then send its login in the clear",
            addresses);
      }
      Scheduler scheduler = new SystemScheduler();
      return build(scheduler, format -> new AmqpTransport(brokerOptions(), format, scheduler));
    }

    /** Tests give it a clock and a transport of their own. */
    RpcRuntime build(Scheduler scheduler, Function<WireFormat, Transport> transports) {
      return new RpcRuntime(this, scheduler, transports);
    }

    /** The id that Kubernetes' Downward API gives a pod, or null outside a pod. */
    static @Nullable String hostIdIn(Map<String, String> environment) {
      String ip = environment.getOrDefault("POD_IP", "").strip();
      String uid = environment.getOrDefault("POD_UID", "").strip();
      return ip.isEmpty() ? null : uid.isEmpty() ? ip : ip + "_" + uid;
    }

    BrokerOptions brokerOptions() {
      String clientName = hostId == null ? serviceName : serviceName + "@" + hostId;
      return new BrokerOptions(
          addresses,
          clientName,
          Objects.requireNonNullElse(hostId, System.getenv().getOrDefault("HOSTNAME", serviceName)),
          login,
          sslContext,
          heartbeat,
          maxMessageBytes,
          packing != Packing.OFF,
          packing == Packing.ALL,
          quorumQueues,
          claimLog != null ? claimLog : addresses.stream().noneMatch(BrokerAddress::isAmazonMq),
          delayExchange,
          maxDeliveries,
          consumerTimeout);
    }

    private ClientOptions clientOptions() {
      return new ClientOptions(
          serviceName,
          maxCallsInFlight,
          maxBufferedBytes,
          maxStreams,
          streamResumeTimeout,
          staleCacheBytes,
          breakerClock,
          queuePrefix,
          new MethodRules.Table(List.copyOf(methods)),
          InterceptedCall.chainOf(clientInterceptors),
          Set.copyOf(propagatedHeaders),
          propagateCancellation,
          callbackExecutor);
    }

    private ServerOptions serverOptions() {
      return new ServerOptions(
          serviceName,
          hostId,
          handlers,
          prefetch,
          maxBufferedBytes,
          maxStreams,
          streamResumeTimeout,
          giveUpAfter,
          closeTimeout,
          queuePrefix,
          new MethodRules.Table(List.copyOf(methods)),
          InterceptedCall.chainOf(serverInterceptors),
          handlerExecutor);
    }
  }
}
