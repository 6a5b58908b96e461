package dev.podrpc.examples.spring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.examples.spring.SessionsV1.Session;
import dev.podrpc.testing.TestBroker;
import dev.podrpc.testing.WithBroker;
import org.junit.jupiter.api.Test;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.RestClient;

@WithBroker
class SessionsApplicationTest {
  @Test
  void onePodEndsASessionThatAnotherHolds(TestBroker broker) {
    Session session = pod(broker, "a").post().uri("/sessions").retrieve().body(Session.class);
    assertThat(session.hostId()).isEqualTo("a");

    RestClient other = pod(broker, "b");
    String path = "/sessions/a/" + session.id();
    assertThat(other.delete().uri(path).retrieve().body(Session.class)).isEqualTo(session);
    assertThatThrownBy(() -> other.delete().uri(path).retrieve().toBodilessEntity())
        .isInstanceOf(HttpClientErrorException.NotFound.class)
        .hasMessageContaining("SESSION_NOT_FOUND");

    assertThat(other.get().uri("/actuator/breakers").retrieve().body(String.class))
        .isEqualTo("{\"sessions.request.a\":\"closed\"}");
    assertThat(other.get().uri("/actuator/health/podrpc").retrieve().body(String.class))
        .contains("\"UP\"", "\"sessions.request.b\":true");
  }

  private static RestClient pod(TestBroker broker, String hostId) {
    ConfigurableApplicationContext pod =
        broker.closeAfter(
            SpringApplication.run(
                SessionsApplication.class,
                "--podrpc.uri=" + broker.uri(),
                "--podrpc.host-id=" + hostId,
                "--podrpc.server.grace-period=0s",
                "--management.endpoint.health.show-details=always",
                "--server.port=0"));
    return RestClient.create(
        "http://127.0.0.1:" + pod.getEnvironment().getProperty("local.server.port"));
  }
}
