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
import dev.podrpc.internal.thread.CallbackPool;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.thread.Threads;
import dev.podrpc.internal.wire.Envelopes;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;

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
    LiveCalls live = new LiveCalls(scheduler);
    Map<String, Dispatcher> dispatchers = new LinkedHashMap<>();
    List<QueueSpec> queues = new ArrayList<>();
    for (Router router : routers) {
      Dispatcher dispatcher =
          dispatcher(router, Objects.requireNonNullElse(options.handlerExecutor(), threads), live);
      dispatchers.put(router.queue(), dispatcher);
      queues.add(options.queueSpec(router.queue(), router.perPod(), dispatcher));
    }
    ServerConnection connection =
        new ServerConnection(
            broker,
            scheduler,
            queues,
            new ControlQueue(dispatchers.keySet(), live),
            checks::allPass);
    Server server = new Server(dispatchers, connection, threads, flaws, options.closeTimeout());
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
  }

  private Dispatcher dispatcher(Router router, Executor threads, LiveCalls live) {
    BuiltInRoutes builtIn = new BuiltInRoutes(options, envelopes, checks::results);
    return new Dispatcher(
        new RequestReader(
            router,
            envelopes,
            builtIn,
            responders,
            new ServerCall.Setup(options.interceptors(), actions::submit)),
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
