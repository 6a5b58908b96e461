package dev.podrpc.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.RpcRequest;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcTimeoutException;
import dev.podrpc.spring.app.App;
import dev.podrpc.spring.app.Pipecat;
import dev.podrpc.spring.app.PipecatService;
import dev.podrpc.testing.AutoConfigureBroker;
import dev.podrpc.testing.RpcExceptions;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.mockito.Mockito;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.context.TestContextManager;
import org.springframework.test.context.bean.override.mockito.MockitoBean;

/**
 * It drives Spring's test framework by hand, since the JUnit extension of Spring 7 needs JUnit 6.
 */
class MockedContractTest {
  @SpringBootTest(
      classes = {App.class, PipecatService.class},
      properties = "spring.application.name=app")
  @AutoConfigureBroker
  static class UsersTest {
    @MockitoBean Pipecat.Admin admin;
    @Autowired Pipecat pipecat;
    @Autowired RpcRuntime runtime;
  }

  @SpringBootTest(
      classes = App.class,
      properties = "spring.application.name=app",
      args = "--podrpc.server.grace-period=1h")
  @AutoConfigureBroker
  static class ApplicationWaits {}

  @SpringBootTest(
      classes = App.class,
      properties = {"spring.application.name=app", "podrpc.server.grace-period=5ms"})
  @AutoConfigureBroker
  static class TestWaits {}

  @Test
  void onlyATestsOwnGracePeriodApplies() {
    assertThat(gracePeriodOf(ApplicationWaits.class)).isZero();
    assertThat(gracePeriodOf(TestWaits.class)).hasMillis(5);
  }

  private static Duration gracePeriodOf(Class<?> test) {
    return new TestContextManager(test)
        .getTestContext()
        .getApplicationContext()
        .getBean(PodRpcProperties.class)
        .server()
        .gracePeriod();
  }

  @Test
  void oneAnnotationGivesABrokerAndAMockIsInjectedButNotServed() throws Exception {
    UsersTest test = new UsersTest();
    new TestContextManager(UsersTest.class).prepareTestInstance(test);
    Mockito.when(test.admin.sessions()).thenThrow(RpcExceptions.timeout());

    assertThatThrownBy(test.admin::sessions).isInstanceOf(RpcTimeoutException.class);
    assertThat(test.pipecat.stop("test-pod")).isEqualTo("stopped on test-pod");
    assertThat(
            test.runtime
                .sendRequest(RpcRequest.of("pipecat", "POST", "/Admin/sessions"))
                .statusCode())
        .isEqualTo(404);
  }
}
