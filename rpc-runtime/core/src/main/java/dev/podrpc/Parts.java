package dev.podrpc;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.generated.Operation;
import dev.podrpc.internal.amqp.Broker;
import dev.podrpc.internal.json.Mappers;
import dev.podrpc.internal.targets.Policies;
import dev.podrpc.internal.targets.Targets;
import dev.podrpc.internal.thread.Callbacks;
import dev.podrpc.internal.thread.Ticker;
import dev.podrpc.internal.wire.Envelopes;
import dev.podrpc.internal.wire.ErrorBody;
import dev.podrpc.internal.wire.MethodCodec;
import dev.podrpc.internal.wire.Signature;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.LongSupplier;
import tools.jackson.databind.json.JsonMapper;

/** What the calls and the servers of one runtime share, made from its settings. */
final class Parts implements AutoCloseable {
  private static final long RECONNECT_GRACE_NANOS = SECONDS.toNanos(10);

  final Settings settings;
  final LongSupplier clock;
  final Envelopes envelopes;
  final Telemetry telemetry;
  final Ticker ticker = new Ticker();
  final Callbacks callbacks;
  final Targets targets;
  final StaleResults staleResults;
  final Broker broker;

  private final JsonMapper mapper;
  private final BreakerEvents events;
  // Bounded by the program's code: operations are constants of generated classes.
  private final Map<Operation<?>, MethodCall.Endpoint> endpoints = new ConcurrentHashMap<>();
  private volatile long graceEndsAt;

  Parts(Settings settings) {
    this.settings = settings;
    clock = settings.breakerClock;
    graceEndsAt = clock.getAsLong();
    mapper = Mappers.create(settings.maxMessageBytes, settings.maxJsonDepth, settings.json);
    envelopes = new Envelopes(mapper, settings.maxMessageBytes);
    // Loads Jackson's classes now, and not within the first call's timeout.
    envelopes.readError(envelopes.readReply(envelopes.error(500, ErrorBody.of(500, "", ""))));
    telemetry = new Telemetry(settings.meterRegistry, settings.observationRegistry);
    events = new BreakerEvents(settings.breakerListeners, telemetry);
    targets =
        new Targets(
            settings.serviceName,
            new Policies(settings.breaker.rules(), settings.breakersByPattern),
            new Targets.Limits(
                settings.breakerIdleTime, settings.maxBreakers, settings.maxBreakerKeys),
            clock,
            telemetry.meters(),
            events);
    staleResults = new StaleResults(settings.staleCacheBytes, clock);
    callbacks = new Callbacks(ticker);
    String name =
        settings.hostId == null
            ? settings.serviceName
            : settings.serviceName + "@" + settings.hostId;
    broker =
        new Broker(
            settings.nodes,
            name,
            settings.sslContext,
            settings.heartbeat,
            settings.maxMessageBytes,
            ticker);
    // Off the timer's thread, since removing thousands of meters takes a while.
    Future<?> unused =
        ticker.every(Duration.ofSeconds(1), () -> callbacks.execute(targets::evictIdle));
  }

  MethodCall.Endpoint endpoint(Operation<?> operation) {
    MethodCall.Endpoint known = endpoints.get(operation);
    return known != null
        ? known
        : endpoints.computeIfAbsent(operation, absent -> describe(absent.signature()));
  }

  MethodCall.Endpoint describe(Signature signature) {
    return new MethodCall.Endpoint(
        new Call.Name(signature.service().name(), signature.method()),
        signature,
        new MethodCodec(mapper, signature));
  }

  String hostId() {
    if (settings.hostId == null) {
      throw new IllegalStateException(
          "this runtime has no host id, which per-pod methods need: call hostId(...) on the builder,"
              + " or set POD_IP and POD_UID in the environment (in Kubernetes, from the Downward API)");
    }
    return settings.hostId;
  }

  void reconnected() {
    graceEndsAt = clock.getAsLong() + RECONNECT_GRACE_NANOS;
  }

  boolean justReconnected() {
    return graceEndsAt - clock.getAsLong() > 0;
  }

  @Override
  public void close() {
    ticker.close();
    callbacks.close();
    events.close();
    targets.close();
  }
}
