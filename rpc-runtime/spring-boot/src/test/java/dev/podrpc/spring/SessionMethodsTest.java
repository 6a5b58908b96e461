package dev.podrpc.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.podrpc.RpcException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.spring.app.Pipecat;
import dev.podrpc.spring.app.PipecatClient;
import dev.podrpc.spring.app.PipecatService;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Scope;
import org.springframework.util.ClassUtils;

class SessionMethodsTest extends BootFixture {
  static class Room {
    final AtomicBoolean free = new AtomicBoolean();

    @AcceptWhile({"Admin.*", "Pipecat.start"})
    boolean hasRoom() {
      return free.get();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {false, true})
  void aPodWithNoRoomStartsNothingAndServesItsOtherMethods(boolean lazy) {
    ConfigurableApplicationContext pod =
        run(app(PipecatService.class, Room.class).lazyInitialization(lazy));
    PipecatClient caller = pod.getBean(PipecatClient.class);

    assertThat(caller.stop("pod-1")).isEqualTo("stopped on pod-1");
    // The refusal comes in the call's last 100 ms, so a stall of that length turns it into a
    // timeout.
    PipecatClient hasty = caller.withTimeout(Duration.ofSeconds(1));
    await()
        .until(
            () ->
                assertThrows(RpcException.class, hasty::start).getMessage().contains("OVERLOADED"));
    pod.getBean(Room.class).free.set(true);

    assertThat(caller.start()).isEqualTo("started");
  }

  static class HandOver implements DrainCondition {
    final List<String> steps = new CopyOnWriteArrayList<>();
    private final RpcRuntime runtime;
    private final Pipecat pods;

    HandOver(RpcRuntime runtime, Pipecat pods) {
      this.runtime = runtime;
      this.pods = pods;
    }

    @OnDrain
    void handOver() {
      steps.add("takes shared work: " + runtime.health().consumers().get("pipecat"));
      steps.add(pods.stop("pod-1"));
      steps.add(pods.start());
    }

    @Override
    public boolean isDrained() {
      steps.add("grace period");
      return true;
    }
  }

  @Test
  @Timeout(60)
  void onDrainRunsOnceBeforeTheGracePeriodWhileThePodCanCallAndBeCalled() {
    run(app(PipecatService.class).properties("podrpc.host-id=pod-2"));
    ConfigurableApplicationContext pod = run(PipecatService.class, HandOver.class);
    List<String> steps = pod.getBean(HandOver.class).steps;
    assertThat(steps).isEmpty();

    pod.close();

    assertThat(steps)
        .startsWith("takes shared work: false", "stopped on pod-1", "started", "grace period")
        .containsOnlyOnce("started");
  }

  static class Flag implements Runnable {
    final AtomicBoolean raised = new AtomicBoolean();

    @OnDrain
    @Override
    public void run() {
      raised.set(true);
    }
  }

  @Test
  void pausingAContextIsNotADrain() {
    assumeTrue(
        ClassUtils.hasMethod(ConfigurableApplicationContext.class, "pause"),
        "Spring 6 pauses no contexts");
    ConfigurableApplicationContext pod = run(PipecatService.class, Flag.class);
    AtomicBoolean raised = pod.getBean(Flag.class).raised;

    pod.pause();
    pod.restart();
    assertThat(raised).isFalse();
    pod.close();

    assertThat(raised).isTrue();
  }

  static class Proxied {
    final Flag target = new Flag();

    @Bean
    Runnable flag() {
      return (Runnable) new ProxyFactory(target).getProxy();
    }
  }

  @Test
  void aMethodBehindAnInterfaceProxyIsFound() {
    ConfigurableApplicationContext pod = run(PipecatService.class, Proxied.class);
    Flag flag = pod.getBean(Proxied.class).target;

    pod.close();

    assertThat(flag.raised).isTrue();
  }

  static class NotBoolean {
    @AcceptWhile("Pipecat.start")
    int room() {
      return 1;
    }
  }

  static class NoPattern {
    @AcceptWhile({})
    boolean room() {
      return true;
    }
  }

  static class BadPattern {
    @AcceptWhile("")
    boolean room() {
      return true;
    }
  }

  static class HasParameter {
    @OnDrain
    void leave(String reason) {}
  }

  static class Static {
    @OnDrain
    static void leave() {}

    void other() {}
  }

  @Scope("prototype")
  static class Prototype extends Flag {}

  static Stream<Arguments> wrongBeans() {
    return Stream.of(
        Arguments.of(NotBoolean.class, "@AcceptWhile method room", "return boolean"),
        Arguments.of(NoPattern.class, "@AcceptWhile method room", "must name a method"),
        Arguments.of(BadPattern.class, "@AcceptWhile method room", "Contract.method"),
        Arguments.of(HasParameter.class, "@OnDrain method leave", "must take no parameters"),
        Arguments.of(Static.class, "@OnDrain method leave", "neither static nor private"),
        Arguments.of(Prototype.class, "@OnDrain method run", "singleton"));
  }

  @ParameterizedTest
  @MethodSource("wrongBeans")
  void aWronglyShapedMethodFailsTheStart(Class<?> bean, String method, String rule) {
    assertThatThrownBy(() -> run(PipecatService.class, bean))
        .hasMessageContainingAll(method, bean.getSimpleName(), rule);
  }
}
