package dev.podrpc.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.podrpc.RpcContext;
import dev.podrpc.RpcInterceptor;
import dev.podrpc.RpcRuntime;
import dev.podrpc.spring.app.CallEvents;
import dev.podrpc.spring.app.CallEventsPublisher;
import dev.podrpc.spring.library.PriceEvents;
import dev.podrpc.testing.BrokerLink;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

class EventsTest extends BootFixture {
  static class Listener implements CallEvents {
    final List<String> heard = new CopyOnWriteArrayList<>();

    @Override
    public void hungUp(String callId) {
      heard.add(callId + RpcContext.current().header("trail").orElse(""));
      if (callId.equals("bad")) {
        throw new IllegalStateException("the database is down");
      }
    }
  }

  @RpcClients(PriceEvents.class)
  static class PriceListener implements PriceEvents {
    final List<String> heard = new CopyOnWriteArrayList<>();

    @Override
    public void changed(String product) {
      heard.add(product);
    }
  }

  private static Map<String, Boolean> consumers(ApplicationContext context) {
    return context.getBean(RpcRuntime.class).health().consumers();
  }

  private static void awaitHeard(List<String> heard, String... expected) {
    await().untilAsserted(() -> assertThat(heard).containsExactlyInAnyOrder(expected));
  }

  @Test
  void listenersShareTheApplicationsQueueAndTheInterfaceIsThePublisher() {
    ApplicationContext context =
        run(app(Listener.class, PriceListener.class).lazyInitialization(true));
    assertThat(context.getBean(CallEvents.class)).isInstanceOf(CallEventsPublisher.class);
    assertThat(consumers(context)).containsOnlyKeys("pipecat-manager.subscribe");

    context.getBean(CallEvents.class).hungUp("a");
    context.getBean(PriceEvents.class).changed("tea");

    awaitHeard(context.getBean(Listener.class).heard, "a");
    awaitHeard(context.getBean(PriceListener.class).heard, "tea");
  }

  @ParameterizedTest
  @CsvSource({
    "enabled=false",
    "excluded-beans=eventsTest.Listener",
    "excluded-contracts=dev.podrpc.spring.app.CallEvents"
  })
  void neitherAPublisherNorAnExcludedListenerIsSubscribed(String exclusion) {
    assertThat(consumers(run(app(Listener.class).properties("podrpc.server." + exclusion))))
        .isEmpty();
  }

  static class Witness implements DisposableBean {
    final Map<String, Boolean> consumers = new ConcurrentHashMap<>(Map.of("not destroyed", true));
    private final RpcRuntime runtime;

    Witness(RpcRuntime runtime) {
      this.runtime = runtime;
    }

    @Override
    public void destroy() {
      consumers.clear();
      consumers.putAll(runtime.health().consumers());
    }
  }

  @Test
  void subscriptionsEndBeforeBeansAreDestroyedAndTheNextPodGetsWhatCameMeanwhile() {
    ConfigurableApplicationContext first = run(Listener.class, PriceCache.class, Witness.class);
    Witness witness = first.getBean(Witness.class);
    first.close();
    assertThat(witness.consumers).isEmpty();

    run().getBean(CallEvents.class).hungUp("a");

    awaitHeard(run(Listener.class).getBean(Listener.class).heard, "a");
  }

  static class TwoQueues {
    @Bean
    Listener billing() {
      return new Listener();
    }

    @Bean
    @Subscribe(queue = "${audit.queue}")
    Listener audit() {
      return new Listener();
    }
  }

  @Test
  void aBeanWithItsOwnQueueGetsEachEventToo() {
    ApplicationContext context =
        run(app(TwoQueues.class).properties("audit.queue=audit", "podrpc.queue-prefix=p."));
    assertThat(consumers(context)).containsOnlyKeys("p.pipecat-manager.subscribe", "p.audit");

    context.getBean(CallEvents.class).hungUp("a");

    awaitHeard(context.getBean("billing", Listener.class).heard, "a");
    awaitHeard(context.getBean("audit", Listener.class).heard, "a");
  }

  @Test
  void twoBeansOfOneContractOnOneQueueFailTheStart() {
    assertThatThrownBy(
            () -> run(app(TwoQueues.class).properties("audit.queue=pipecat-manager.subscribe")))
        .hasMessageContainingAll("billing", "audit", "@Subscribe(queue");
  }

  // snippet:each-pod
  @Subscribe(eachPod = true)
  static class PriceCache implements PriceEvents {
    final Map<String, Integer> prices = new ConcurrentHashMap<>();

    @Override
    public void changed(String product) {
      prices.remove(product);
    }

    @OnMissedEvents
    void clear() {
      prices.clear();
    }
  }

  // end:each-pod

  @RpcClients(PriceEvents.class)
  static class FilledCache {
    @Bean
    PriceCache cache() {
      PriceCache cache = new PriceCache();
      cache.prices.put("read before the subscription", 1);
      return cache;
    }
  }

  @Test
  void everyPodGetsTheEventAndOnlyOneThatWasCutOffClearsItsCache() {
    BrokerLink link = broker.link();
    ApplicationContext steady = run(FilledCache.class);
    Map<String, Integer> kept = steady.getBean(PriceCache.class).prices;
    Map<String, Integer> cut =
        run(app(FilledCache.class).properties("podrpc.uri=" + link.uri()))
            .getBean(PriceCache.class)
            .prices;
    assertThat(List.of(kept, cut)).allMatch(Map::isEmpty);
    List.of(kept, cut).forEach(prices -> prices.putAll(Map.of("tea", 2, "rice", 3)));

    steady.getBean(PriceEvents.class).changed("tea");
    await().untilAsserted(() -> assertThat(List.of(kept, cut)).containsOnly(Map.of("rice", 3)));

    link.cut();
    link.restore();
    await().until(cut::isEmpty);
    assertThat(kept).containsOnlyKeys("rice");
  }

  static class Meters {
    @Bean
    MeterRegistry registry() {
      return new SimpleMeterRegistry();
    }
  }

  @ParameterizedTest
  @CsvSource({"bad, '10ms,10ms', 3", "bad, '', 1", "' ', 1h, 0"})
  void anEventIsRetriedAsThePropertySaysUnlessItIsInvalid(String id, String delays, int tries) {
    ApplicationContext context =
        run(app(Listener.class, Meters.class).properties("podrpc.event-retry-delays=" + delays));

    context.getBean(CallEvents.class).hungUp(id);

    MeterRegistry meters = context.getBean(MeterRegistry.class);
    await().until(() -> meters.find("podrpc.events.failed").counter() != null);
    assertThat(context.getBean(Listener.class).heard).hasSize(tries);
  }

  static class Interceptors {
    @Bean
    @ClientInterceptor
    RpcInterceptor out() {
      return call -> call.proceed(call.context().withHeader("trail", " out"));
    }

    @Bean
    @ServerInterceptor
    RpcInterceptor in() {
      return call ->
          call.proceed(
              call.context()
                  .withHeader("trail", call.context().header("trail").orElse("") + " in"));
    }
  }

  @Test
  void interceptorsRunOnBothSides() {
    ApplicationContext context = run(Listener.class, Interceptors.class);
    context.getBean(CallEvents.class).hungUp("a");
    awaitHeard(context.getBean(Listener.class).heard, "a out in");
  }

  @Subscribe
  static class NoListener {}

  @Subscribe(queue = "q", eachPod = true)
  static class Both extends Listener {}

  static class DurableWithAction extends Listener {
    @OnMissedEvents
    void clear() {
      heard.clear();
    }
  }

  @Test
  void aMarkThatWouldDoNothingFailsTheStart() {
    assertThatThrownBy(() -> run(NoListener.class)).hasMessageContaining("is no listener");
    assertThatThrownBy(() -> run(Both.class)).hasMessageContaining("both a queue and eachPod");
    assertThatThrownBy(() -> run(DurableWithAction.class))
        .hasMessageContaining("needs @Subscribe(eachPod = true)");
  }
}
