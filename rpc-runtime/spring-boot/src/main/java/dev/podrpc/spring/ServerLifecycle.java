package dev.podrpc.spring;

import dev.podrpc.HealthCheck;
import dev.podrpc.RpcInterceptor;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcServer;
import dev.podrpc.generated.Binding;
import dev.podrpc.internal.hosting.ContractType;
import dev.podrpc.internal.hosting.GracefulShutdown;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.SmartApplicationListener;

/**
 * Serves and subscribes from when the application is ready until it begins to close. It is the
 * first listener, not a lifecycle bean, since Spring's schedulers refuse work from the closing
 * event on, and handlers may need them through the grace period.
 */
final class ServerLifecycle implements SmartApplicationListener {
  // Spring 7 pauses a test context while others run. Spring 6 does not have these events.
  private static final String PAUSED = "org.springframework.context.event.ContextPausedEvent";
  private static final String RESTARTED = "org.springframework.context.event.ContextRestartedEvent";

  private final ApplicationContext context;
  private Map<ContractType, Binding> bindings = Map.of();
  private final GracefulShutdown shutdown;
  private List<Runnable> drainActions = List.of();
  private final RpcRuntime runtime;
  private final PodRpcProperties.Server options;
  private final SubscriberBeans subscribers;
  private @Nullable RpcServer server;
  private boolean closing;

  ServerLifecycle(ApplicationContext context, RpcRuntime runtime, PodRpcProperties properties) {
    this.context = context;
    this.runtime = runtime;
    this.options = properties.server();
    this.shutdown = new GracefulShutdown(options.gracePeriod());
    this.subscribers = new SubscriberBeans(context, runtime, properties);
  }

  @Override
  public boolean supportsEventType(Class<? extends ApplicationEvent> type) {
    return type == ApplicationReadyEvent.class
        || type == ContextClosedEvent.class
        || type.getName().equals(PAUSED)
        || type.getName().equals(RESTARTED);
  }

  @Override
  public int getOrder() {
    return HIGHEST_PRECEDENCE;
  }

  /** The events of child contexts, such as a management server's, come here too. */
  @Override
  public void onApplicationEvent(ApplicationEvent event) {
    if (event instanceof ApplicationReadyEvent ready
        && context.equals(ready.getApplicationContext())) {
      start();
    } else if (event instanceof ContextClosedEvent && context.equals(event.getSource())) {
      stop();
    } else if (context.equals(event.getSource())) {
      setServing(event.getClass().getName().equals(RESTARTED));
    }
  }

  private synchronized void start() {
    if (closing) {
      return;
    }
    // Checks come first, so that a degraded pod never takes from the shared queue.
    context.getBeansOfType(HealthCheck.class).forEach(runtime::addHealthCheck);
    context.getBeansOfType(
        RpcInterceptor.class); // Even if beans are lazy, a broken one fails the start.
    context
        .getBeansOfType(DrainCondition.class)
        .values()
        .forEach(each -> shutdown.waitFor(each::isDrained));
    SessionMethods.addConditions(context, runtime);
    SessionMethods.addKeyListeners(context, runtime);
    drainActions = SessionMethods.drainActions(context);
    bindings = options.enabled() ? ServiceBeans.bind(context, options) : Map.of();
    bindings.forEach((contract, binding) -> shutdown.waitForKeys(runtime, contract, binding));
    if (options.enabled()) {
      subscribers.find();
    }
    setServing(true);
  }

  private synchronized void setServing(boolean serving) {
    if (!serving) {
      subscribers.closeAround(this::pauseServer);
    } else if (!closing) {
      subscribers.open();
      if (server == null && !bindings.isEmpty()) {
        server = runtime.serve(bindings.values().toArray(Binding[]::new));
      }
    }
  }

  private void pauseServer() {
    if (server != null) {
      server.close();
      server = null;
    }
  }

  private synchronized void stop() {
    closing = true;
    subscribers.closeAround(this::drainServer);
  }

  private void drainServer() {
    if (server == null) {
      return;
    }
    // They are added only now, since pausing a context closes its server, and would run them.
    drainActions.forEach(runtime::onDrain);
    shutdown.drainAndClose(server);
  }
}
