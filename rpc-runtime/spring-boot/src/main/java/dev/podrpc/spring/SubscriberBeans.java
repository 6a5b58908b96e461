package dev.podrpc.spring;

import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcSubscription;
import dev.podrpc.generated.Binding;
import dev.podrpc.internal.hosting.ContractType;
import dev.podrpc.internal.hosting.GracefulShutdown;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.ApplicationContext;

/**
 * The subscriptions of the beans that implement contracts of events: one for each durable queue,
 * and one for each bean that wants every event in every pod. Its owner calls it under a lock.
 */
final class SubscriberBeans {
  private static final Logger log = LoggerFactory.getLogger(SubscriberBeans.class);

  private record Listener(String bean, Binding binding) {}

  private record EachPod(List<Binding> bindings, List<Runnable> onMissed) {}

  private final ApplicationContext context;
  private final RpcRuntime runtime;
  private final PodRpcProperties properties;
  private final Map<String, Map<ContractType, Listener>> byQueue = new LinkedHashMap<>();
  private final List<EachPod> eachPod = new ArrayList<>();
  private final List<RpcSubscription> openDurable = new ArrayList<>();
  private final List<RpcSubscription> openEachPod = new ArrayList<>();

  SubscriberBeans(ApplicationContext context, RpcRuntime runtime, PodRpcProperties properties) {
    this.context = context;
    this.runtime = runtime;
    this.properties = properties;
  }

  /** Finds and checks the beans, and subscribes none yet. */
  void find() {
    Map<String, List<Runnable>> onMissed = SessionMethods.missedEventsActions(context);
    for (String name : ServiceBeans.candidates(context, properties.server())) {
      List<ContractType> contracts =
          ServiceBeans.contractsOf(context, name).stream().filter(ContractType::isEvents).toList();
      Subscribe mark = context.findAnnotationOnBean(name, Subscribe.class, false);
      boolean isEachPod = mark != null && mark.eachPod();
      String queue = mark == null ? "" : mark.queue();
      require(
          mark == null || !contracts.isEmpty(),
          name,
          "is marked @Subscribe, but is no listener of an @RpcEvents interface");
      require(
          !isEachPod || queue.isEmpty(), name, "has both a queue and eachPod in its @Subscribe");
      require(
          isEachPod || !onMissed.containsKey(name),
          name,
          "has an @OnMissedEvents method, which needs @Subscribe(eachPod = true)");
      List<ContractType> wanted =
          contracts.stream()
              .filter(each -> !properties.server().excludedContracts().contains(each.type()))
              .toList();
      if (!isEachPod) {
        wanted.forEach(contract -> addDurable(name, contract, queueOf(queue)));
      } else if (!wanted.isEmpty()) {
        eachPod.add(
            new EachPod(
                wanted.stream().map(contract -> bind(name, contract, "in each pod")).toList(),
                onMissed.getOrDefault(name, List.of())));
      }
    }
  }

  /**
   * Subscribes, unless that has been done. Caches come first, since other handlers may use them.
   */
  void open() {
    if (!openEachPod.isEmpty() || !openDurable.isEmpty()) {
      return;
    }
    for (EachPod bean : eachPod) {
      RpcSubscription subscription =
          runtime.subscribeEachPod(bean.bindings().toArray(Binding[]::new));
      openEachPod.add(subscription);
      bean.onMissed().forEach(subscription::onMissed);
      // The bean may have filled its cache before now, or while its context was paused.
      bean.onMissed().forEach(SubscriberBeans::tell);
    }
    byQueue.forEach(
        (queue, listeners) ->
            openDurable.add(
                runtime.subscribe(
                    queue,
                    listeners.values().stream().map(Listener::binding).toArray(Binding[]::new))));
  }

  /**
   * Leaves the durable queues while {@code stopServing} runs. A pod's own subscriptions stay until
   * both have ended, so that its caches are right for as long as a handler may read them.
   */
  void closeAround(Runnable stopServing) {
    CompletableFuture<Void> leaving = GracefulShutdown.close(openDurable);
    try {
      stopServing.run();
    } finally {
      leaving.join();
      GracefulShutdown.close(openEachPod).join();
    }
  }

  private String queueOf(String named) {
    return named.isEmpty()
        ? RuntimeBuilders.serviceName(properties, context.getEnvironment()) + ".subscribe"
        : context.getEnvironment().resolveRequiredPlaceholders(named);
  }

  private void addDurable(String name, ContractType contract, String queue) {
    Listener rival =
        byQueue
            .computeIfAbsent(queue, absent -> new LinkedHashMap<>())
            .put(contract, new Listener(name, bind(name, contract, "on the queue " + queue)));
    if (rival != null) {
      throw new IllegalStateException(
          "the beans %s and %s both get %s from the queue %s: give one its own with @Subscribe(queue = ...), or name it in podrpc.server.excluded-beans"
              .formatted(rival.bean(), name, contract.type().getName(), queue));
    }
  }

  private Binding bind(String name, ContractType contract, String where) {
    log.info("The bean {} subscribes to {}, {}", name, contract.type().getName(), where);
    return ServiceBeans.bindBean(context, contract, name, properties.server().validation());
  }

  private static void tell(Runnable action) {
    try {
      action.run();
    } catch (RuntimeException e) {
      log.warn("An @OnMissedEvents method threw", e);
    }
  }

  private static void require(boolean holds, String bean, String otherwise) {
    if (!holds) {
      throw new IllegalStateException("the bean " + bean + " " + otherwise);
    }
  }
}
