package dev.podrpc.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.RpcRuntime;
import dev.podrpc.spring.app.Pipecat;
import dev.podrpc.spring.app.PipecatClient;
import dev.podrpc.spring.app.PipecatService;
import dev.podrpc.spring.app.Pipecat_AdminClient;
import dev.podrpc.spring.library.Billing;
import dev.podrpc.spring.library.BillingClient;
import dev.podrpc.spring.library.Billing_V2Client;
import java.time.Duration;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;

/** Which clients are defined, and which beans are served. */
class BeansTest extends BootFixture {
  record Caller(Pipecat pipecat) {}

  static class AdminBean {
    @Bean
    Pipecat.Admin admin() {
      return () -> 7;
    }
  }

  @Test
  void anApplicationCallsItsOwnContractThroughTheBrokerWhenItInjectsTheInterface() {
    ApplicationContext context = run(PipecatService.class, Caller.class);
    Pipecat injected = context.getBean(Caller.class).pipecat();
    assertThat(injected).isSameAs(context.getBean(PipecatClient.class));
    assertThat(injected.stop("pod-1")).isEqualTo("stopped on pod-1");
  }

  @Test
  void beansThatShareAQueueAreAllServedEvenIfLazy() {
    ApplicationContext context =
        run(app(PipecatService.class, AdminBean.class).lazyInitialization(true));
    assertThat(context.getBean(PipecatClient.class).start()).isEqualTo("started");
    assertThat(context.getBean(Pipecat_AdminClient.class).sessions()).isEqualTo(7);
  }

  static class ProxiedClient {
    @Bean
    Pipecat traced(RpcRuntime runtime) {
      return (Pipecat) new ProxyFactory(new PipecatClient(runtime)).getProxy();
    }
  }

  @Test
  void aClientIsNeverServedEvenBehindAProxy() {
    ApplicationContext context = run(ProxiedClient.class);
    assertThat(context.getBeansOfType(Pipecat.class)).hasSize(2);
    assertThat(context.getBean(RpcRuntime.class).health().consumers()).isEmpty();
    assertThat(context.getBeansOfType(Billing.class)).isEmpty();
  }

  @RpcClients({Billing.class, Billing.V2.class})
  static class FromJar implements Billing.V2 {
    @Override
    public int balance() {
      return 1;
    }

    @Override
    public int credit() {
      return 2;
    }
  }

  @Test
  void namedContractsGetClientsAndABeanServesEachContractThatItInherits() {
    ApplicationContext context = run(FromJar.class);
    assertThat(context.getBean(Billing.class)).isInstanceOf(BillingClient.class);
    assertThat(context.getBean(Billing_V2Client.class).balance()).isEqualTo(1);
    assertThat(context.getBean(BillingClient.class).balance()).isEqualTo(1);
  }

  @Test
  void anExcludedContractIsNotServed() {
    ApplicationContext context =
        run(
            app(FromJar.class)
                .properties("podrpc.server.excluded-contracts=" + Billing.class.getName()));
    assertThat(context.getBean(Billing_V2Client.class).credit()).isEqualTo(2);
    assertThatThrownBy(context.getBean(BillingClient.class)::balance).hasMessageContaining("404");
  }

  @RpcClients(Runnable.class)
  static class NoContract {}

  @Test
  void namingAClassThatIsNoContractFailsTheStart() {
    assertThatThrownBy(() -> run(NoContract.class))
        .hasMessage("java.lang.Runnable is not marked @RpcService or @RpcEvents");
  }

  static class Advised {
    @Bean
    Pipecat service(@Value("${by-class}") boolean byClass) {
      ProxyFactory proxy = new ProxyFactory(new PipecatService());
      proxy.setProxyTargetClass(byClass);
      proxy.addAdvice(
          (MethodInterceptor)
              call -> call.proceed() instanceof String text ? "advised " + text : null);
      return (Pipecat) proxy.getProxy();
    }
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void aProxiedBeanIsServedWithItsAdvice(boolean byClass) {
    ApplicationContext context = run(app(Advised.class).properties("by-class=" + byClass));
    assertThat(context.getBean(PipecatClient.class).start()).isEqualTo("advised started");
  }

  static class OwnBeans {
    @Bean
    RpcRuntime ownRuntime(@Value("${own-uri}") String uri) {
      return RpcRuntime.builder("own").uri(uri).hostId("own-pod").build();
    }

    @Bean
    @Primary
    PipecatClient ownClient(RpcRuntime runtime) {
      return new PipecatClient(runtime).withTimeout(Duration.ofSeconds(30));
    }
  }

  @Test
  void theApplicationsOwnRuntimeAndClientWin() {
    ApplicationContext context =
        run(app(OwnBeans.class, PipecatService.class).properties("own-uri=" + broker.uri()));
    assertThat(context.getBeansOfType(RpcRuntime.class)).containsOnlyKeys("ownRuntime");
    assertThat(context.getBeansOfType(PipecatClient.class)).containsOnlyKeys("ownClient");
    assertThat(context.getBean(Pipecat.class).stop("own-pod")).isEqualTo("stopped on own-pod");
  }

  static class SecondAdmin {
    @Bean
    Pipecat.Admin second() {
      return () -> 8;
    }
  }

  @Test
  void twoBeansOfOneContractFailTheStartUntilOneIsExcluded() {
    assertThatThrownBy(() -> run(AdminBean.class, SecondAdmin.class))
        .hasMessageContainingAll("admin", "second", "podrpc.server.excluded-beans");

    ApplicationContext context =
        run(
            app(AdminBean.class, SecondAdmin.class)
                .properties("podrpc.server.excluded-beans=admin"));
    assertThat(context.getBean(Pipecat_AdminClient.class).sessions()).isEqualTo(8);
  }

  @Test
  void servingCanBeTurnedOff() {
    ApplicationContext context =
        run(app(PipecatService.class).properties("podrpc.server.enabled=false"));
    assertThat(context.getBean(RpcRuntime.class).health().consumers()).isEmpty();
  }
}
