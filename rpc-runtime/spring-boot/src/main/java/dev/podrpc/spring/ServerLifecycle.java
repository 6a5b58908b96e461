package dev.podrpc.spring;

import dev.podrpc.HealthCheck;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcServer;
import dev.podrpc.generated.Binding;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.SmartApplicationListener;

/**
 * Serves from when the application is ready until it begins to close. It is the first listener, not
 * a lifecycle bean, since Spring's schedulers refuse work from the closing event on, and handlers
 * may need them through the grace period.
 */
final class ServerLifecycle implements SmartApplicationListener {
  private static final Logger log = LoggerFactory.getLogger(ServerLifecycle.class);

  private final ApplicationContext context;
  private final RpcRuntime runtime;
  private final PodRpcProperties.Server options;
  private @Nullable RpcServer server;
  private boolean closing;

  ServerLifecycle(ApplicationContext context, RpcRuntime runtime, PodRpcProperties.Server options) {
    this.context = context;
    this.runtime = runtime;
    this.options = options;
  }

  @Override
  public boolean supportsEventType(Class<? extends ApplicationEvent> type) {
    return type == ApplicationReadyEvent.class || type == ContextClosedEvent.class;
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
    }
  }

  private synchronized void start() {
    if (closing) {
      return;
    }
    // Checks come first, so that a degraded pod never takes from the shared queue.
    context.getBeansOfType(HealthCheck.class).forEach(runtime::addHealthCheck);
    List<Binding> bindings = options.enabled() ? ServiceBeans.bind(context, options) : List.of();
    if (!bindings.isEmpty()) {
      server = runtime.serve(bindings.toArray(Binding[]::new));
    }
  }

  private synchronized void stop() {
    closing = true;
    if (server == null) {
      return;
    }
    try (RpcServer draining = server) {
      draining.drain();
      log.info("Left the shared queues; this pod's own close in {}", options.gracePeriod());
      Thread.sleep(options.gracePeriod().toMillis());
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }
}
