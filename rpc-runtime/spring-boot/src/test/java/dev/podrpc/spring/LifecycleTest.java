package dev.podrpc.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.podrpc.BrokerUnavailableException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.TargetUnavailableException;
import dev.podrpc.spring.app.PipecatClient;
import dev.podrpc.spring.app.PipecatService;
import dev.podrpc.testing.BrokerLink;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.ApplicationArguments;
import org.springframework.boot.ApplicationRunner;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.util.ClassUtils;

class LifecycleTest extends BootFixture {
  /**
   * Notes what is consumed just before the application is ready, and as its beans are destroyed.
   */
  static class Witness implements ApplicationRunner, DisposableBean {
    final Map<String, Map<String, Boolean>> consumers = new HashMap<>();
    private final RpcRuntime runtime;

    Witness(RpcRuntime runtime) {
      this.runtime = runtime;
    }

    @Override
    public void run(ApplicationArguments arguments) {
      consumers.put("starting", runtime.health().consumers());
    }

    @Override
    public void destroy() {
      consumers.put("destroyed", runtime.health().consumers());
    }
  }

  @Test
  void beansAreServedOnlyFromReadinessUntilBeforeTheyAreDestroyed() {
    ConfigurableApplicationContext context =
        run(app(PipecatService.class, Witness.class).properties("podrpc.server.grace-period=10ms"));
    Witness witness = context.getBean(Witness.class);
    RpcRuntime runtime = context.getBean(RpcRuntime.class);
    assertThat(runtime.health().consumers())
        .isEqualTo(Map.of("pipecat", true, "pipecat.pod-1", true));

    context.close();
    assertThat(witness.consumers).isEqualTo(Map.of("starting", Map.of(), "destroyed", Map.of()));
    assertThat(runtime.health().live()).isFalse();
  }

  @Test
  void throughTheGracePeriodAPodAnswersOnItsOwnQueueAlone() throws InterruptedException {
    ConfigurableApplicationContext pod =
        run(app(PipecatService.class).properties("podrpc.server.grace-period=1h"));
    RpcRuntime runtime = pod.getBean(RpcRuntime.class);
    PipecatClient caller =
        new PipecatClient(
            broker.closeAfter(RpcRuntime.builder("caller").uri(broker.uri()).build()));

    Thread closing = new Thread(pod::close);
    closing.start();
    try {
      await()
          .until(
              () ->
                  runtime
                      .health()
                      .consumers()
                      .equals(Map.of("pipecat", false, "pipecat.pod-1", true)));
      assertThat(caller.stop("pod-1")).isEqualTo("stopped on pod-1");
    } finally {
      closing.interrupt();
      closing.join();
    }
    await()
        .untilAsserted(
            () ->
                assertThatThrownBy(() -> caller.stop("pod-1"))
                    .isInstanceOf(TargetUnavailableException.class));
  }

  static class Sessions implements DrainCondition {
    final AtomicInteger asked = new AtomicInteger();
    volatile boolean none;

    @Override
    public boolean isDrained() {
      asked.incrementAndGet();
      return none;
    }
  }

  @Test
  @Timeout(60)
  void aPodLeavesAsSoonAsItHoldsNoSessions() throws InterruptedException {
    ConfigurableApplicationContext pod =
        run(app(PipecatService.class, Sessions.class).properties("podrpc.server.grace-period=1h"));
    Sessions sessions = pod.getBean(Sessions.class);
    PipecatClient caller = pod.getBean(PipecatClient.class);
    Thread closing = new Thread(pod::close);

    closing.start();
    await().until(() -> sessions.asked.get() > 1);
    assertThat(caller.stop("pod-1")).isEqualTo("stopped on pod-1");
    sessions.none = true;
    closing.join();

    assertThat(pod.isActive()).isFalse();
  }

  @Test
  @Timeout(60)
  void sessionsThatNeverEndHoldAPodOnlyForTheGracePeriod() {
    ConfigurableApplicationContext pod =
        run(
            app(PipecatService.class, Sessions.class)
                .properties("podrpc.server.grace-period=200ms"));
    Sessions sessions = pod.getBean(Sessions.class);

    pod.close();

    assertThat(sessions.asked).hasPositiveValue();
  }

  @Test
  void aPausedContextAnswersNothingUntilItIsRestarted() {
    assumeTrue(
        ClassUtils.hasMethod(ConfigurableApplicationContext.class, "pause"),
        "Spring 6 pauses no contexts");
    ConfigurableApplicationContext context = run(PipecatService.class);

    context.pause();
    assertThat(context.getBean(RpcRuntime.class).health().consumers()).isEmpty();
    context.restart();

    assertThat(context.getBean(PipecatClient.class).stop("pod-1")).isEqualTo("stopped on pod-1");
  }

  @Test
  void closingAChildContextStopsNothing() {
    ConfigurableApplicationContext context = run(PipecatService.class);
    try (GenericApplicationContext child = new GenericApplicationContext(context)) {
      child.refresh();
    }
    assertThat(context.getBean(PipecatClient.class).start()).isEqualTo("started");
  }

  @Test
  void withTheBrokerDownACallerStartsAndAServiceDoesNot() {
    BrokerLink link = broker.link();
    link.cut();
    String[] down = {"podrpc.uri=" + link.uri(), "podrpc.start-timeout=100ms"};
    assertThat(run(app().properties(down)).getBean(RpcRuntime.class).health().ready()).isFalse();
    assertThatThrownBy(() -> run(app(PipecatService.class).properties(down)))
        .isInstanceOf(BrokerUnavailableException.class);
  }
}
