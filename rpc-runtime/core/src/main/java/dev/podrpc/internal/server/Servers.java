package dev.podrpc.internal.server;

import dev.podrpc.internal.amqp.BrokerOptions;
import dev.podrpc.internal.amqp.consume.ControlQueue;
import dev.podrpc.internal.amqp.consume.QueueSpec;
import dev.podrpc.internal.amqp.consume.ServerConnection;
import dev.podrpc.internal.contract.BoundMethod;
import dev.podrpc.internal.contract.Flaws;
import dev.podrpc.internal.health.HealthChecks;
import dev.podrpc.internal.health.HealthOptions;
import dev.podrpc.internal.telemetry.Telemetry;
import dev.podrpc.internal.thread.BoundedExecutor;
import dev.podrpc.internal.thread.CallbackPool;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.thread.Threads;
import dev.podrpc.internal.wire.Envelopes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadPoolExecutor;

/** The serving side of one runtime: its servers and its health checks. */
public final class Servers {
  private final ServerOptions options;
  private final BrokerOptions broker;
  private final Envelopes envelopes;
  private final Scheduler scheduler;
  private final Responder.Factory responders;
  private final ServerMetrics metrics;
  private final RequestMemory memory;
  private final HealthChecks checks;
  private final CallbackPool actions;
  private final BuiltInRoutes builtIn;
  private final Semaphore streamPlaces;
  private final ThreadPoolExecutor streamThreads;
  private final BoundedExecutor<Runnable> producers;
  private final List<Server> servers = new CopyOnWriteArrayList<>();
  private boolean closed;

  public Servers(
      ServerOptions options,
      BrokerOptions broker,
      HealthOptions health,
      Envelopes envelopes,
      Telemetry telemetry,
      Scheduler scheduler,
      ErrorMapper errors) {
    this.options = options;
    this.broker = broker;
    this.envelopes = envelopes;
    this.scheduler = scheduler;
    metrics = new ServerMetrics(telemetry);
    actions = new CallbackPool(scheduler, null);
    memory = new RequestMemory(options.maxBufferedBytes());
    responders = new Responder.Factory(options.serviceName(), envelopes, errors, metrics);
    checks =
        new HealthChecks(
            scheduler, health, () -> open().forEach(server -> server.connection().recheck()));
    builtIn = new BuiltInRoutes(options, envelopes, checks::results);
    streamPlaces = new Semaphore(options.maxStreams());
    // A stream can need one thread to produce its items, and another to be stopped.
    int maxThreads = (int) Math.min(Integer.MAX_VALUE, 2L * options.maxStreams());
    streamThreads = Threads.cached("stream", maxThreads);
    producers = new BoundedExecutor<>(maxThreads, streamThreads, actions::submit);
  }

  public HealthChecks checks() {
    return checks;
  }

  /** The servers that have not been closed. */
  public List<Server> open() {
    servers.removeIf(Server::isClosed);
    return List.copyOf(servers);
  }

  /** Starts a server, which connects in the background. No two servers may serve one queue. */
  public synchronized Server start(List<BoundMethod> methods) {
    Flaws flaws = new Flaws();
    List<Router> routers = Router.of(methods, options, envelopes.mapper(), metrics, flaws);
    if (closed) {
      throw new IllegalStateException("the runtime is closed");
    }
    routers.forEach(router -> requireNotServed(router.queue()));
    // The queues share their threads, so that an idle thread of one is used by the others.
    ExecutorService threads =
        Threads.cached(
            "handler",
            (int) Math.min(Integer.MAX_VALUE, (long) options.handlers() * routers.size()));
    LiveCalls live = new LiveCalls(scheduler, streamPlaces);
    // A contract that has only per-pod methods is still looked for under the name of its shared
    // queue.
    Set<String> keys = new LinkedHashSet<>(routers.stream().map(Router::queue).toList());
    methods.forEach(
        method ->
            keys.add(
                method
                    .descriptor()
                    .contract()
                    .queues()
                    .withPrefix(options.queuePrefix())
                    .shared()));
    CompletableFuture<Server> made = new CompletableFuture<>();
    ControlQueue control =
        new ControlQueue(
            keys,
            live,
            () ->
                builtIn.report(
                    methods, made.join().connection().isDrained(), made.join().isStuck()));
    ServerCall.Setup calls =
        new ServerCall.Setup(
            options.interceptors(),
            actions::submit,
            new ServerStream.Setup(envelopes, scheduler, producers::submit, control::name));
    Map<String, Dispatcher> dispatchers = new LinkedHashMap<>();
    List<QueueSpec> queues = new ArrayList<>();
    for (Router router : routers) {
      Dispatcher dispatcher =
          dispatcher(
              router, Objects.requireNonNullElse(options.handlerExecutor(), threads), live, calls);
      dispatchers.put(router.queue(), dispatcher);
      queues.add(options.queueSpec(router.queue(), router.perPod(), dispatcher));
    }
    ServerConnection connection =
        new ServerConnection(broker, scheduler, queues, control, checks::allPass);
    Server server =
        new Server(dispatchers, connection, threads, live, flaws, options.closeTimeout());
    made.complete(server);
    servers.add(server);
    return server;
  }

  /** All servers stop taking requests first, so that none takes work while another is finishing. */
  public void close(long deadline) {
    synchronized (this) {
      closed = true;
    }
    open().forEach(server -> server.connection().stopIntake());
    open().forEach(server -> server.close(deadline));
    checks.close();
    actions.close();
    Threads.keepNoIdleThreads(streamThreads);
  }

  private Dispatcher dispatcher(
      Router router, Executor threads, LiveCalls live, ServerCall.Setup calls) {
    return new Dispatcher(
        new RequestReader(router, envelopes, builtIn, responders, calls),
        memory,
        new HandlerQueue(router.queue(), router.perPod(), options, threads, scheduler, metrics),
        live,
        options.maxDeliveries());
  }

  private void requireNotServed(String queue) {
    if (open().stream().anyMatch(server -> server.queues().contains(queue))) {
      throw new IllegalStateException(
          "this runtime serves the queue "
              + queue
              + " already: give all its contracts to one call of serve");
    }
  }
}
