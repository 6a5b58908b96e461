package dev.podrpc.internal.server;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.podrpc.internal.contract.BoundMethod;
import dev.podrpc.internal.contract.Glob;
import dev.podrpc.internal.flow.ReceiveWindows;
import dev.podrpc.internal.health.HealthChecks;
import dev.podrpc.internal.health.HealthOptions;
import dev.podrpc.internal.telemetry.Telemetry;
import dev.podrpc.internal.thread.BoundedExecutor;
import dev.podrpc.internal.thread.CallbackPool;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.transport.PodMemory;
import dev.podrpc.internal.transport.Transport;
import dev.podrpc.internal.wire.WireFormat;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Semaphore;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The serving side of one runtime: its servers, its health checks, and what the servers share. */
public final class Servers {
  private final Transport transport;
  private final HealthChecks checks;
  private final CallbackPool actions;
  private final DrainActions drainActions;
  private final Scheduler.Pool streamThreads;
  private final ServedQueue.Shared shared;

  /** A server stays here until it is closed and its handlers have returned. */
  private final List<Server> servers = new CopyOnWriteArrayList<>();

  @GuardedBy("this")
  private boolean closed;

  // The program's code bounds this list.
  @GuardedBy("this")
  private final List<Map.Entry<Glob, BooleanSupplier>> conditions = new ArrayList<>();

  public Servers(
      ServerOptions options,
      KeyOptions keys,
      Transport transport,
      Forwarder forwarder,
      HealthOptions health,
      WireFormat format,
      Telemetry telemetry,
      Scheduler scheduler,
      ErrorMapper errors) {
    this.transport = transport;
    actions = new CallbackPool(scheduler, null);
    drainActions = new DrainActions(scheduler, actions::submit);
    checks =
        new HealthChecks(
            scheduler, health, () -> open().forEach(server -> server.subscription().refresh()));
    // A call can need threads for its handler, to read items, to produce them, and to be stopped.
    int maxThreads = (int) Math.min(Integer.MAX_VALUE, 4L * options.maxStreams());
    streamThreads = scheduler.newPool("stream", maxThreads);
    BoundedExecutor<Runnable> producers =
        new BoundedExecutor<>(maxThreads, streamThreads, actions::submit);
    Answers.Shared answers =
        new Answers.Shared(options.serviceName(), format, errors, new ServerMetrics(telemetry));
    PodMemory memory = new PodMemory(options.maxBufferedBytes());
    shared =
        new ServedQueue.Shared(
            new ServerCall.Shared(
                options,
                scheduler,
                answers,
                actions::submit,
                producers::submit,
                memory,
                new ReceiveWindows(memory.unread()),
                forwarder),
            new BuiltInRoutes(options, format, checks::results),
            new KeyTables(keys, scheduler, actions::submit),
            new Semaphore(options.maxStreams()));
  }

  public KeyTables tables() {
    return shared.tables();
  }

  public HealthChecks checks() {
    return checks;
  }

  /** The servers that have not been closed. */
  public List<Server> open() {
    servers.removeIf(server -> server.isClosed() && server.held() == 0);
    return servers.stream().filter(server -> !server.isClosed()).toList();
  }

  /** Starts a server, which connects in the background. No two servers may serve one queue. */
  public Server start(List<BoundMethod> methods) {
    return start(methods, null, drainActions);
  }

  /**
   * Starts a server of events. Closing it hands no sessions over, so it runs no actions of {@code
   * onDrain}.
   */
  public Server subscribe(List<BoundMethod> methods, EventQueue events) {
    return start(methods, events, new DrainActions(shared.calls().scheduler(), actions::submit));
  }

  /** A subscription's queue: a durable one of that name or, with null, one for this pod alone. */
  public EventQueue newEventQueue(@Nullable String name, List<Duration> retryDelays) {
    Address address =
        name == null
            ? new Address("podrpc.events." + UUID.randomUUID(), Address.Kind.POD)
            : new Address(name, Address.Kind.SHARED);
    return new EventQueue(address, retryDelays, actions::submit);
  }

  private synchronized Server start(
      List<BoundMethod> methods, @Nullable EventQueue events, DrainActions onDrain) {
    if (closed) {
      throw new IllegalStateException("the runtime is closed");
    }
    Server server =
        new Server(shared, transport, methods, events, checks::allPass, onDrain, this::prepare);
    servers.add(server);
    return server;
  }

  public void onDrain(Runnable action) {
    drainActions.add(action);
  }

  /** It applies to the methods that are served now, and to those that are served later. */
  public synchronized void acceptWhile(Glob methods, BooleanSupplier condition) {
    conditions.add(Map.entry(methods, condition));
    open().stream()
        .flatMap(Server::methods)
        .forEach(method -> addIfMatches(methods, condition, method));
  }

  /** The patterns of {@code acceptWhile} that match no method, although something is served. */
  public synchronized List<String> warnings() {
    return conditions.stream()
        .map(Map.Entry::getKey)
        .filter(
            pattern ->
                !open().isEmpty()
                    && open().stream()
                        .flatMap(Server::methods)
                        .noneMatch(method -> pattern.matches(method.descriptor().name().full())))
        .map(pattern -> "acceptWhile(\"" + pattern + "\") matches no method that is served")
        .toList();
  }

  /** How much of each limited thing the requests hold. All are zero when none is under way. */
  public Map<String, Long> holdings() {
    return Map.of(
        "bytes of requests", shared.calls().memory().counted(),
        "places of requests", servers.stream().mapToLong(Server::held).sum(),
        "streams being sent",
            (long) shared.calls().options().maxStreams()
                - shared.streamPlaces().availablePermits());
  }

  public List<String> queuesInUse() {
    return servers.stream()
        .flatMap(server -> server.subscription().queuesInUse().stream())
        .toList();
  }

  /** All servers stop taking requests first, so that none takes work while another is finishing. */
  public void close(long deadline) {
    synchronized (this) {
      closed = true;
    }
    open().forEach(Server::beginClosing);
    open().forEach(server -> server.finishDraining(deadline));
    open().forEach(server -> server.close(deadline));
    drainActions.runUntil(deadline); // A runtime that serves nothing runs them too.
    checks.close();
    actions.close();
    streamThreads.keepNoIdleThreads();
  }

  private synchronized void prepare(List<Router> routers, ServerKeys keys) {
    if (open().stream().anyMatch(server -> server.keys().sharesKeysWith(keys))) {
      throw new IllegalStateException(
          "this runtime serves the session keys of that queue already: give all its contracts to one call of serve");
    }
    routers.forEach(router -> requireNotServed(router.address().queue()));
    for (Map.Entry<Glob, BooleanSupplier> each : conditions) {
      routers.forEach(
          router ->
              router
                  .methods()
                  .forEach(method -> addIfMatches(each.getKey(), each.getValue(), method)));
    }
  }

  private static void addIfMatches(Glob pattern, BooleanSupplier condition, ServerMethod method) {
    Placement placement = method.placement();
    if (pattern.matches(method.descriptor().name().full())
        && (placement == null || !placement.leavesNewKeysToSharedQueue())) {
      method.gate().add(condition);
    }
  }

  private void requireNotServed(String queue) {
    if (open().stream().anyMatch(server -> server.queues().contains(queue))) {
      throw new IllegalStateException(
          "this runtime serves the queue "
              + queue
              + " already: give all its contracts to one call of serve or subscribe");
    }
  }
}
