package dev.podrpc;

import static java.util.Objects.requireNonNull;

import dev.podrpc.generated.Binding;
import dev.podrpc.generated.Contract;
import dev.podrpc.generated.Stub;
import dev.podrpc.internal.amqp.Node;
import dev.podrpc.internal.amqp.Sender;
import dev.podrpc.internal.breaker.Admission;
import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.breaker.Verdict;
import dev.podrpc.internal.targets.Glob;
import dev.podrpc.internal.targets.Target;
import dev.podrpc.internal.wire.QueueNames;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.observation.ObservationRegistry;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/**
 * A service's connection to the broker, and the breakers that all its clients share. Make one for
 * each process, hand it to generated clients, and {@link #serve} with it. It is thread-safe, and
 * reconnects by itself until it is closed. It never retries a call.
 */
public final class RpcRuntime implements AutoCloseable {
  private final Parts parts;
  private final Sender calls;
  private final Sender delays;
  private final Servers servers;
  private volatile boolean closed;

  private RpcRuntime(Settings settings) {
    parts = new Parts(settings);
    servers = new Servers(parts);
    calls = Sender.forCalls(parts.broker, parts::reconnected, parts.telemetry::strayReply);
    delays = Sender.forDelays(parts.broker);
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
    return sendRequest(new RawCall(request, Purpose.CALL)).await().get();
  }

  /** The only way out for a request of any kind. */
  <R extends @Nullable Object> Pending<R> sendRequest(Call<R> call) {
    Target target = parts.targets.get(call.queue, call.breakerKey());
    Admission admission = target.admit(call.purpose);
    if (!(admission instanceof Permit permit)) {
      return new Pending.Refused<>(
          new CircuitOpenException(call.name.full(), target.name(), (Admission.Refusal) admission));
    }
    if (!target.enter(parts.settings.maxCallsInFlight)) {
      permit.settle(Verdict.IGNORED);
      return new Pending.Refused<>(
          new TooManyCallsException(
              call.name.full(), target.name(), parts.settings.maxCallsInFlight));
    }
    Flight<R> flight = new Flight<>(call, target, permit, parts);
    try {
      Sender sender = call.purpose == Purpose.DELAYED ? delays : calls;
      return flight.hasTime()
          ? flight.follow(sender.send(permit, flight.encode()))
          : flight.outOfTime();
    } catch (RuntimeException | Error e) {
      flight.abort(e);
      throw e;
    }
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
    return servers.serve(List.of(bindings));
  }

  /**
   * The id that callers use to reach this pod. They should treat it as opaque.
   *
   * @throws IllegalStateException if neither the builder nor the environment gave one
   */
  public String hostId() {
    return parts.hostId();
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
   * Asks a target for its health at each interval, and holds its breaker open while that is bad: a
   * pod's on one degraded report, and any target's after three checks in a row that are degraded or
   * unanswered. The watch of a pod ends by itself once the pod has been gone for the breakers' idle
   * time.
   */
  public RpcHealth.Watch watchHealth(RpcTarget target) {
    return new HealthWatch(this, parts, target);
  }

  /** A new way to hold targets open. {@code source} names it in logs and errors. */
  public TargetControl targetControl(String source) {
    return new Holder(parts.targets, source);
  }

  /** The state of connections, consumers, checks and breakers. It does no I/O. */
  public RpcHealth health() {
    return new RpcHealth(
        !closed,
        calls.problem(),
        servers.all(),
        servers.checks().results(),
        parts.targets.phases(),
        parts.settings.criticalTargets);
  }

  /** For generated clients. */
  public Stub<RpcException> stub(Contract contract) {
    return new ClientStub(this, parts, contract.service(), null, null);
  }

  /**
   * Closes every server, whose handlers can still make calls, and then the connections, all within
   * the close timeout. Calls in flight then, and later ones, get {@link
   * BrokerUnavailableException}.
   */
  @Override
  public void close() {
    long deadline = System.nanoTime() + parts.settings.closeTimeout.toNanos();
    closed = true;
    servers.close(deadline);
    calls.close(deadline);
    delays.close(deadline);
    parts.close();
  }

  @Override
  public String toString() {
    return "RpcRuntime[" + parts.broker.clientName() + " on " + parts.broker.nodes() + "]";
  }

  /** A runtime's options. Each method throws {@link IllegalArgumentException} for a bad value. */
  public static final class Builder {
    private final Settings settings;

    private Builder(String serviceName) {
      settings = new Settings(serviceName);
    }

    /**
     * The broker, or each node of a cluster, as {@code amqp[s]://user:password@host:port/vhost}.
     */
    public Builder uri(String... uris) {
      Require.that(Arrays.stream(uris).allMatch(Objects::nonNull), "a broker URI is null");
      return with(() -> settings.nodes = Arrays.stream(uris).map(Node::parse).toList());
    }

    /**
     * The keys and trust for {@code amqps}; by default the JVM's. Host names are always checked.
     */
    public Builder sslContext(SSLContext context) {
      return with(() -> settings.sslContext = requireNonNull(context));
    }

    /** The heartbeat, in whole seconds; 5 by default. A silent link is dropped after about two. */
    public Builder heartbeat(Duration interval) {
      Require.that(
          interval.toSeconds() >= 1 && interval.toSeconds() <= 65_535,
          "heartbeat is from 1 to 65,535 seconds, not " + interval);
      return with(() -> settings.heartbeat = interval);
    }

    /** This pod's id; by default {@code POD_IP}, or {@code <POD_IP>_<POD_UID>} if both are set. */
    public Builder hostId(String hostId) {
      return with(() -> settings.hostId = QueueNames.check("host id", hostId));
    }

    /** Where meters go; by default nowhere. */
    public Builder meterRegistry(MeterRegistry registry) {
      return with(() -> settings.meterRegistry = requireNonNull(registry));
    }

    /** Where calls are observed, for traces. Its handlers then make the call timers too. */
    public Builder observationRegistry(ObservationRegistry registry) {
      return with(() -> settings.observationRegistry = requireNonNull(registry));
    }

    /** The policy of targets that no pattern matches. */
    public Builder breaker(BreakerPolicy policy) {
      return with(() -> settings.breaker = requireNonNull(policy));
    }

    /**
     * The policy of the targets that match, where {@code *} stands for any run of characters. The
     * match with the most literal characters wins. What matches a queue matches its keys too.
     */
    public Builder breaker(String queuePattern, BreakerPolicy policy) {
      return with(
          () ->
              settings.breakersByPattern =
                  Settings.plus(
                      settings.breakersByPattern,
                      Map.entry(new Glob(queuePattern), policy.rules())));
    }

    /** Adds a listener, which has a thread of its own. It misses events once 10,000 are waiting. */
    public Builder breakerListener(Consumer<BreakerTransition> listener) {
      return with(
          () ->
              settings.breakerListeners =
                  Settings.plus(settings.breakerListeners, requireNonNull(listener)));
    }

    /** The monotonic nanoseconds of breakers and stale results, for tests. Timeouts stay real. */
    public Builder breakerClock(LongSupplier nanoTime) {
      return with(() -> settings.breakerClock = requireNonNull(nanoTime));
    }

    /** How long after its last call began a breaker is evicted; 10 minutes by default. */
    public Builder breakerIdleTime(Duration time) {
      return with(() -> settings.breakerIdleTime = Require.positive("breakerIdleTime", time));
    }

    /** How many breakers are kept; 50,000 by default. Past it, the least used are evicted. */
    public Builder maxBreakers(int count) {
      return with(() -> settings.maxBreakers = Require.atLeast(1, "maxBreakers", count));
    }

    /** How many keys of a queue get a breaker; 100 by default. Later ones share the queue's. */
    public Builder maxBreakerKeys(int count) {
      return with(() -> settings.maxBreakerKeys = Require.atLeast(1, "maxBreakerKeys", count));
    }

    /** How many calls may be in flight to one target; 10,000 by default. */
    public Builder maxCallsInFlight(int count) {
      return with(() -> settings.maxCallsInFlight = Require.atLeast(1, "maxCallsInFlight", count));
    }

    /** The memory for the results of {@code @ServeStale} methods; 16 MiB by default. */
    public Builder staleCacheBytes(int bytes) {
      return with(() -> settings.staleCacheBytes = Require.atLeast(0, "staleCacheBytes", bytes));
    }

    /** Makes the runtime not ready while the breaker of a target that matches is open. */
    public Builder criticalTarget(String queuePattern) {
      return with(
          () ->
              settings.criticalTargets =
                  Settings.plus(settings.criticalTargets, new Glob(queuePattern)));
    }

    /** Adjusts the JSON mapper, to add modules, say. Types chosen by class name stay refused. */
    public Builder json(Consumer<JsonMapper.Builder> adjust) {
      return with(() -> settings.json = settings.json.andThen(adjust));
    }

    /** The largest message that is sent or taken; 16 MiB by default. Match it to the broker's. */
    public Builder maxMessageBytes(int bytes) {
      return with(() -> settings.maxMessageBytes = Require.atLeast(4096, "maxMessageBytes", bytes));
    }

    /** How deep a message's JSON may nest, its envelope included; 500 by default. */
    public Builder maxJsonDepth(int levels) {
      return with(() -> settings.maxJsonDepth = Require.atLeast(4, "maxJsonDepth", levels));
    }

    /** How many handlers may run at once for each served queue; 64 by default. */
    public Builder handlers(int count) {
      return with(() -> settings.handlers = Require.atLeast(1, "handlers", count));
    }

    /**
     * How many requests a pod takes from a queue at once; by default a quarter more than its
     * handlers. It also bounds the handlers that have returned a future and not yet completed it.
     */
    public Builder prefetch(int count) {
      Require.that(count >= 1 && count <= 65_535, "prefetch is from 1 to 65,535, not " + count);
      return with(() -> settings.prefetch = count);
    }

    /**
     * Whether shared queues are quorum queues; all who serve a queue must agree. Not by default.
     */
    public Builder quorumQueues(boolean quorum) {
      return with(() -> settings.quorumQueues = quorum);
    }

    /**
     * Binds each served queue to an existing exchange, through which Go's delayed requests come.
     */
    public Builder delayExchange(String exchange) {
      return with(() -> settings.delayExchange = QueueNames.check("exchange", exchange));
    }

    /** How long {@code serve} waits for the broker; 10 seconds by default. */
    public Builder startTimeout(Duration timeout) {
      return with(() -> settings.startTimeout = Require.positive("startTimeout", timeout));
    }

    /** How long {@code close} may take; 20 seconds by default. */
    public Builder closeTimeout(Duration timeout) {
      return with(() -> settings.closeTimeout = Require.positive("closeTimeout", timeout));
    }

    /** How often health checks run and watched targets are asked; 2 seconds by default. */
    public Builder healthInterval(Duration interval) {
      return with(() -> settings.healthInterval = Require.positive("healthInterval", interval));
    }

    /** How long a health check or a watched target has to answer; 2 seconds by default. */
    public Builder healthTimeout(Duration timeout) {
      return with(() -> settings.healthTimeout = Require.positive("healthTimeout", timeout));
    }

    /**
     * Makes the runtime, which connects in the background: the broker need not be up.
     *
     * @throws IllegalStateException if no URI was given
     */
    public RpcRuntime build() {
      if (settings.nodes.isEmpty()) {
        throw new IllegalStateException("no broker is named: call uri(...) on the builder");
      }
      Require.that(
          settings.sslContext == null || settings.nodes.stream().allMatch(Node::tls),
          "an sslContext is given, but a URI is not amqps://, and would not use it");
      return new RpcRuntime(settings.copy());
    }

    private Builder with(Runnable change) {
      change.run();
      return this;
    }
  }
}
