package dev.podrpc.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.Appender;
import ch.qos.logback.core.read.ListAppender;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.podrpc.RpcCall;
import dev.podrpc.RpcInterceptor;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.spring.app.Pipecat;
import dev.podrpc.spring.app.PipecatClient;
import dev.podrpc.spring.app.PipecatService;
import jakarta.validation.NoProviderFoundException;
import jakarta.validation.Valid;
import jakarta.validation.Validator;
import jakarta.validation.constraints.Min;
import jakarta.validation.constraints.NotBlank;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.aopalliance.intercept.MethodInterceptor;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;
import org.springframework.aop.Advisor;
import org.springframework.aop.support.NameMatchMethodPointcutAdvisor;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.ssl.DefaultSslBundleRegistry;
import org.springframework.boot.ssl.SslBundle;
import org.springframework.boot.ssl.SslBundleKey;
import org.springframework.boot.ssl.SslBundles;
import org.springframework.boot.ssl.SslOptions;
import org.springframework.boot.ssl.SslStoreBundle;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Role;
import org.springframework.core.annotation.Order;

/** How the starter works with the rest of Spring. */
class IntegrationTest extends BootFixture {
  static class Chain {
    private static RpcInterceptor adding(String text) {
      return call -> call.proceed().thenApply(result -> result + " " + text);
    }

    @Bean
    @Order(2)
    @ClientInterceptor
    RpcInterceptor inner(PipecatClient usable) {
      return adding("inner");
    }

    @Bean
    @Order(1)
    @ClientInterceptor
    @ServerInterceptor
    RpcInterceptor outer() {
      return adding("outer");
    }
  }

  static class Unmarked implements RpcInterceptor {
    @Override
    public CompletionStage<?> intercept(RpcCall call) {
      return call.proceed();
    }
  }

  @Test
  void interceptorBeansRunInOrderOnTheSidesThatTheyName() {
    assertThat(run(PipecatService.class, Chain.class).getBean(Pipecat.class).start())
        .isEqualTo("started outer inner outer");
    assertThatThrownBy(() -> run(Unmarked.class))
        .hasStackTraceContaining("does not say which side");
  }

  static class Advice {
    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE)
    static Advisor advisor() {
      NameMatchMethodPointcutAdvisor advisor =
          new NameMatchMethodPointcutAdvisor(
              (MethodInterceptor) call -> "advised " + call.proceed());
      advisor.setClassFilter(Pipecat.class::isAssignableFrom);
      advisor.setMappedName("start");
      return advisor;
    }
  }

  @Test
  void adviceCanMatchAContract() {
    assertThat(run(PipecatService.class, Advice.class).getBean(PipecatClient.class).start())
        .isEqualTo("advised advised started");
  }

  record Wrapper(PipecatClient client) implements Pipecat {
    @Override
    public String start() {
      return client.start();
    }

    @Override
    public String stop(String hostId) {
      return client.stop(hostId);
    }
  }

  @Test
  void eachServedBeanIsLoggedAndAWrapperIsWarnedAbout() {
    Logger logger = (Logger) LoggerFactory.getLogger(ServiceBeans.class);
    ListAppender<ILoggingEvent> lines = new ListAppender<>();

    // Boot resets the logging as it starts, so the appender is added after that.
    run(app(PipecatService.class).initializers(starting -> listen(logger, lines))).close();
    assertThat(lines.list.toString())
        .contains("The bean pipecatService serves", "pipecat.{host}")
        .doesNotContain("excluded-beans");

    run(app(Wrapper.class).initializers(starting -> listen(logger, lines)));

    assertThat(lines.list.toString()).contains("also holds one", "podrpc.server.excluded-beans");
  }

  private static void listen(Logger logger, Appender<ILoggingEvent> appender) {
    appender.start();
    logger.addAppender(appender);
  }

  @Test
  void aReloadedBundleIsUsedForTheNextConnection() {
    DefaultSslBundleRegistry bundles =
        new DefaultSslBundleRegistry(
            "broker",
            SslBundle.of(SslStoreBundle.NONE, SslBundleKey.NONE, SslOptions.NONE, "TLSv1.2"));
    RpcRuntime.Builder[] seen = new RpcRuntime.Builder[1];
    new ApplicationContextRunner()
        .withConfiguration(AutoConfigurations.of(PodRpcAutoConfiguration.class))
        .withPropertyValues(
            "spring.application.name=app",
            "spring.rabbitmq.ssl.bundle=broker",
            "podrpc.uri=" + broker.link().uri().replace("amqp:", "amqps:"))
        .withBean(SslBundles.class, () -> bundles)
        .withBean(RpcRuntimeCustomizer.class, () -> builder -> seen[0] = builder)
        .run(context -> assertThat(context).hasNotFailed());

    bundles.updateBundle(
        "broker", SslBundle.of(SslStoreBundle.NONE, SslBundleKey.NONE, SslOptions.NONE, "TLSv1.3"));

    assertThat(seen[0])
        .extracting("sslContext")
        .isInstanceOfSatisfying(
            Supplier.class,
            tls -> assertThat(((SSLContext) tls.get()).getProtocol()).isEqualTo("TLSv1.3"));
  }

  @RpcService(queue = "orders")
  interface Orders {
    record Line(@Min(1) int unitCount) {}

    String place(@NotBlank String customerName, @JsonProperty("items") List<@Valid Line> lines);
  }

  @RpcClients(Orders.class)
  static class OrderService implements Orders {
    @Override
    public String place(String customerName, List<Line> lines) {
      return Thread.currentThread().toString();
    }
  }

  @Test
  void brokenConstraintsAreA400ThatNamesEachField() {
    Orders orders = run(OrderService.class).getBean(Orders.class);

    RpcStatusException error =
        catchThrowableOfType(
            RpcStatusException.class,
            () -> orders.place(" ", List.of(new Orders.Line(1), new Orders.Line(0))));

    assertThat(error.statusCode()).isEqualTo(400);
    assertThat(error.details(Map.class))
        .extracting(detail -> (Object) detail.get("field"))
        .containsExactly("customer_name", "items[1].unit_count");
  }

  @Test
  void constraintsThatNothingCanCheckAreWarnedAbout() {
    ListAppender<ILoggingEvent> lines = new ListAppender<>();
    listen((Logger) LoggerFactory.getLogger(ParameterValidation.class), lines);
    Supplier<Validator> none =
        () -> {
          throw new NoProviderFoundException();
        };

    ParameterValidation.around(new Object(), Pipecat.class, none);
    ParameterValidation.around(new OrderService(), Orders.class, none);

    assertThat(lines.list).singleElement().asString().contains("Orders are not checked");
  }

  @Test
  void handlersRunOnVirtualThreadsWhereTheJdkHasThem() {
    Orders orders =
        run(app(OrderService.class).properties("spring.threads.virtual.enabled=true"))
            .getBean(Orders.class);

    assertThat(orders.place("Ada", List.of()).startsWith("VirtualThread"))
        .isEqualTo(Runtime.version().feature() >= 21);
  }
}
