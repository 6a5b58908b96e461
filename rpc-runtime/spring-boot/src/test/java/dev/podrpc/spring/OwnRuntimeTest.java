package dev.podrpc.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.RpcInterceptor;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.spring.app.Pipecat;
import dev.podrpc.spring.app.PipecatService;
import dev.podrpc.spring.library.Billing;
import dev.podrpc.spring.library.BillingClient;
import dev.podrpc.spring.library.BillingServer;
import dev.podrpc.testing.EmbeddedBroker;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Primary;

/** A bean or a property that configures a runtime is applied, or the start fails. */
class OwnRuntimeTest extends BootFixture {
  private static final RpcInterceptor REFUSE =
      call -> {
        throw new RpcStatusException(401, "BAD_TOKEN", "The token is missing.");
      };

  static class Plain {
    @Bean
    RpcRuntime rpcRuntime(@Value("${own-uri}") String uri) {
      return RpcRuntime.builder("own").uri(uri).hostId("own-pod").build();
    }
  }

  static class Guard {
    @Bean
    @ServerInterceptor
    RpcInterceptor checkToken() {
      return REFUSE;
    }
  }

  static class Marker {
    @Bean
    @ClientInterceptor
    RpcInterceptor negate() {
      return call -> call.proceed().thenApply(result -> result instanceof Integer n ? -n : result);
    }
  }

  static class Customizer {
    @Bean
    RpcRuntimeCustomizer rename() {
      return builder -> builder.hostId("customized");
    }
  }

  @Test
  void aRuntimeThatWouldMissBeansFailsTheStartAndNamesThem() {
    assertThatThrownBy(
            () ->
                run(
                    app(Plain.class, Guard.class, Marker.class, Customizer.class)
                        .lazyInitialization(true)
                        .properties("own-uri=" + broker.uri())))
        .hasMessageContainingAll(
            "bean rpcRuntime",
            "@ServerInterceptor checkToken",
            "@ClientInterceptor negate",
            "RpcRuntimeCustomizer rename",
            "RpcRuntime.Builder");
  }

  @ParameterizedTest
  @CsvSource({
    "podrpc.queue-prefix=staging., podrpc.queue-prefix",
    "podrpc.propagate-headers=tenant, podrpc.propagate-headers",
    "podrpc.methods.all.pattern=*, podrpc.methods"
  })
  void aRuntimeThatWouldMissAPropertyFailsTheStartAndNamesIt(String property, String name) {
    assertThatThrownBy(() -> run(app(Plain.class).properties("own-uri=" + broker.uri(), property)))
        .hasMessageContaining("the property " + name);
  }

  static class WiredByHand {
    @Bean
    RpcInterceptor unmarked() {
      return REFUSE;
    }

    @Bean
    RpcRuntime own(@Value("${podrpc.uri}") String uri, RpcInterceptor unmarked) {
      return RpcRuntime.builder("own").uri(uri).hostId("own").serverInterceptor(unmarked).build();
    }
  }

  @Test
  void aRuntimeThatIsWiredByHandStartsWithAWarningOfItsProperties() {
    ApplicationContext context =
        run(
            app(WiredByHand.class, PipecatService.class)
                .properties("podrpc.uri=" + broker.uri(), "podrpc.server.grace-period=0s"));

    assertIsGuarded(context);
    assertThat(logged())
        .contains("does not apply podrpc.uri, podrpc.host-id")
        .doesNotContain("guest@");
  }

  static class TwoBrokers {
    // snippet:two-brokers
    @Bean
    @Primary
    RpcRuntime mainBroker(RpcRuntime.Builder builder) {
      return builder.build();
    }

    @Bean
    RpcRuntime billingBroker(RpcRuntime.Builder builder, @Value("${billing.uri}") String uri) {
      return builder.uri(uri).build();
    }

    @Bean
    BillingClient billing(@Qualifier("billingBroker") RpcRuntime runtime) {
      return new BillingClient(runtime);
    }
    // end:two-brokers
  }

  @Test
  void runtimesOnTwoBrokersBothGetTheBeansFromTheInjectedBuilder() {
    String other = broker.closeAfter(EmbeddedBroker.start()).uri();
    broker
        .closeAfter(RpcRuntime.builder("billing").uri(other).build())
        .serve(BillingServer.bind(() -> 5));

    ApplicationContext context =
        run(
            app(TwoBrokers.class, Guard.class, Marker.class, Customizer.class, PipecatService.class)
                .properties("billing.uri=" + other));

    assertIsGuarded(context);
    assertThat(context.getBean(Billing.class).balance()).isEqualTo(-5);
    assertThat(context.getBeansOfType(RpcRuntime.class).values())
        .extracting(RpcRuntime::hostId)
        .containsExactly("customized", "customized");
  }

  @Test
  void aFurtherRuntimeThatWouldMissAnInterceptorFailsTheStart() {
    assertThatThrownBy(() -> run(TwoBrokers.class, Plain.class, Guard.class))
        .hasMessageContainingAll("bean rpcRuntime", "checkToken");
  }

  @Test
  void anInterceptorOfAParentContextIsApplied() {
    ConfigurableApplicationContext parent =
        broker.closeAfter(new AnnotationConfigApplicationContext(Guard.class));

    assertIsGuarded(run(app(PipecatService.class).parent(parent)));
  }

  @Test
  void anInterceptorThatAParentsRuntimeWouldMissFailsTheStart() {
    ConfigurableApplicationContext parent = run();

    assertThatThrownBy(() -> run(app(Guard.class).parent(parent)))
        .hasMessageContainingAll("parent context", "checkToken");
  }

  @ServerInterceptor
  static class NoInterceptor {}

  @Test
  void aMarkOnABeanThatIsNoInterceptorFailsTheStart() {
    assertThatThrownBy(() -> run(NoInterceptor.class))
        .hasStackTraceContaining("is not declared as an RpcInterceptor");
  }

  private static void assertIsGuarded(ApplicationContext context) {
    assertThatThrownBy(context.getBean(Pipecat.class)::start)
        .isInstanceOfSatisfying(
            RpcStatusException.class, e -> assertThat(e.statusCode()).isEqualTo(401));
  }
}
