package dev.podrpc.quarkus;

import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcServer;
import dev.podrpc.RpcSubscription;
import dev.podrpc.generated.Binding;
import dev.podrpc.internal.hosting.ContractType;
import dev.podrpc.internal.hosting.GracefulShutdown;
import io.quarkus.runtime.ShutdownEvent;
import io.quarkus.runtime.StartupEvent;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.inject.Singleton;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves and subscribes the beans that implement contracts. It starts after the application's own
 * observers of the start, and stops before those of the shutdown, since handlers may need them.
 */
@Singleton
final class ServerLifecycle {
  private static final Logger log = LoggerFactory.getLogger(ServerLifecycle.class);

  private final RpcRuntime runtime;
  private final Options options;
  private final BeanManager beans;
  private final GracefulShutdown shutdown;
  private final List<RpcSubscription> subscriptions = new ArrayList<>();
  private @Nullable RpcServer server;

  ServerLifecycle(RpcRuntime runtime, Options options, BeanManager beans) {
    this.runtime = runtime;
    this.options = options;
    this.beans = beans;
    shutdown = new GracefulShutdown(options.gracePeriod());
  }

  synchronized void start(@Observes @Priority(Integer.MAX_VALUE) StartupEvent event) {
    if (!options.serves()) {
      return;
    }
    List<Binding> services = new ArrayList<>();
    List<Binding> listeners = new ArrayList<>();
    Map<Bean<?>, Object> instances = new HashMap<>();
    implementations()
        .forEach(
            (contract, bean) -> {
              log.info(
                  "The bean {} implements {}",
                  bean.getBeanClass().getName(),
                  contract.type().getName());
              Binding binding = contract.bind(instances.computeIfAbsent(bean, this::instanceOf));
              (contract.isEvents() ? listeners : services).add(binding);
              shutdown.waitForKeys(runtime, contract, binding);
            });
    if (!listeners.isEmpty()) {
      subscriptions.add(
          runtime.subscribe(
              options.serviceName() + ".subscribe", listeners.toArray(Binding[]::new)));
    }
    if (!services.isEmpty()) {
      server = runtime.serve(services.toArray(Binding[]::new));
    }
  }

  synchronized void stop(@Observes @Priority(0) ShutdownEvent event) {
    CompletableFuture<Void> leaving = GracefulShutdown.close(subscriptions);
    if (server != null) {
      shutdown.drainAndClose(server);
    }
    leaving.join();
  }

  private Map<ContractType, Bean<?>> implementations() {
    Map<ContractType, Bean<?>> found =
        new TreeMap<>(Comparator.comparing(each -> each.type().getName()));
    for (Bean<?> bean : beans.getBeans(Object.class, Any.Literal.INSTANCE)) {
      for (ContractType contract : contractsOf(bean)) {
        Bean<?> rival = found.put(contract, bean);
        if (rival != null) {
          throw new IllegalStateException(
              "the beans %s and %s both implement %s: take the contract out of one's types with @Typed"
                  .formatted(
                      rival.getBeanClass().getName(),
                      bean.getBeanClass().getName(),
                      contract.type().getName()));
        }
      }
    }
    return found;
  }

  /** A generated client or publisher has none. */
  private List<ContractType> contractsOf(Bean<?> bean) {
    List<Class<?>> types =
        bean.getTypes().stream()
            .filter(Class.class::isInstance)
            .<Class<?>>map(type -> (Class<?>) type)
            .toList();
    List<ContractType> all =
        types.stream()
            .flatMap(type -> ContractType.implementedBy(type).stream())
            .filter(contract -> types.contains(contract.type()))
            .distinct()
            .toList();
    return all.stream().anyMatch(contract -> types.stream().anyMatch(contract::hasAsClient))
        ? List.of()
        : all.stream()
            .filter(contract -> !options.excludedContracts().contains(contract.type().getName()))
            .toList();
  }

  private Object instanceOf(Bean<?> bean) {
    return beans.getReference(bean, Object.class, beans.createCreationalContext(bean));
  }
}
