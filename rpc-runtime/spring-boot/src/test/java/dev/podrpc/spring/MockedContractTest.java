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
