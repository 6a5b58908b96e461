package dev.podrpc.examples.spring.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.podrpc.RpcRuntime;
import dev.podrpc.examples.spring.contracts.SessionsV1;
import dev.podrpc.examples.spring.contracts.SessionsV1.Session;
import dev.podrpc.examples.spring.sessions.SessionsApplication;
import dev.podrpc.testing.TestBroker;
import dev.podrpc.testing.WithBroker;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.client.RestClient;

/** The gateway runs in this JVM, and each session pod in one of its own. */
@WithBroker
class RolloutIT {
  @TempDir Path logs;
  private RestClient http;
  private String base;

  @Test
  @Timeout(240)
  void aSessionKeepsItsAddressWhileItsPodIsReplacedTwice(TestBroker broker) throws Exception {
    Process owner = startPod(broker, "first");
    RpcRuntime gateway = startGateway(broker);
    awaitPod(gateway, "first");
    Session session = start();
    AtomicBoolean rolling = new AtomicBoolean(true);
    CompletableFuture<Integer> traffic =
        CompletableFuture.supplyAsync(
            () -> runShortSessions(rolling), task -> new Thread(task).start());

    for (String hostId : List.of("second", "third")) {
      Process successor = startPod(broker, hostId);
      awaitPod(gateway, hostId);
      Iterator<String> events = watch(session);
      assertThat(events.next()).isEqualTo("a title");
      say(session, "acme");

      owner.destroy(); // SIGTERM

      assertThat(events).toIterable().containsExactly("hello");
      say(session, "acme");
      assertThat(owner.waitFor(1, TimeUnit.MINUTES))
          .as("the pod left before its grace period of 2 minutes")
          .isTrue();
      owner = successor;
    }
    rolling.set(false);

    assertThat(traffic.join()).isPositive();
    assertThatThrownBy(() -> say(session, "another tenant"))
        .hasMessageContaining("SESSION_NOT_FOUND");
    Iterator<String> events = watch(session);
    assertThat(events.next()).isEqualTo("a title");
    say(session, "acme");
    stop(session);
    assertThat(events).toIterable().containsExactly("hello");
    assertThat(watch(session)).toIterable().containsExactly("UNAVAILABLE");
    assertThatThrownBy(() -> http.post().uri("/sessions?title=").retrieve().toBodilessEntity())
        .hasMessageContaining("INVALID_FIELDS");
    owner.destroy();
    assertThat(owner.waitFor(1, TimeUnit.MINUTES))
        .as("the last pod had no key left to wait for")
        .isTrue();
  }

  private int runShortSessions(AtomicBoolean rolling) {
    int count = 0;
    for (; rolling.get(); count++) {
      Session session = start();
      say(session, "acme");
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
      stop(session);
    }
    return count;
  }

  private Session start() {
    return http.post().uri("/sessions?title=a title").retrieve().body(Session.class);
  }

  private void say(Session session, String tenant) {
    http.post()
        .uri(path(session) + "?text=hello")
        .headers(headers -> headers.set("tenant", tenant))
        .retrieve()
        .toBodilessEntity();
  }

  private void stop(Session session) {
    http.delete().uri(path(session)).retrieve().toBodilessEntity();
  }

  private Iterator<String> watch(Session session) throws IOException, InterruptedException {
    var request =
        HttpRequest.newBuilder(URI.create(base + path(session))).header("tenant", "acme").build();
    return HttpClient.newHttpClient()
        .send(request, HttpResponse.BodyHandlers.ofLines())
        .body()
        .filter(line -> line.startsWith("data:"))
        .map(line -> line.substring(5).strip())
        .iterator();
  }

  private static String path(Session session) {
    return "/sessions/" + session.id();
  }

  private static void awaitPod(RpcRuntime gateway, String hostId) {
    await()
        .atMost(Duration.ofMinutes(1))
        .until(() -> gateway.pods(SessionsV1.class).contains(hostId));
  }

  private RpcRuntime startGateway(TestBroker broker) {
    ConfigurableApplicationContext gateway =
        broker.closeAfter(
            SpringApplication.run(
                GatewayApplication.class,
                "--podrpc.uri=" + broker.uri(),
                "--sessions.token=for-this-test",
                "--server.port=0"));
    base = "http://127.0.0.1:" + gateway.getEnvironment().getProperty("local.server.port");
    http = RestClient.builder().baseUrl(base).defaultHeader("tenant", "acme").build();
    return gateway.getBean(RpcRuntime.class);
  }

  private Process startPod(TestBroker broker, String hostId) throws IOException {
    Process pod =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-cp",
                System.getProperty("java.class.path"),
                SessionsApplication.class.getName(),
                "--spring.config.location=../sessions/src/main/resources/application.yaml",
                "--sessions.token=for-this-test",
                "--podrpc.uri=" + broker.uri(),
                "--podrpc.host-id=" + hostId)
            .redirectErrorStream(true)
            .redirectOutput(logs.resolve(hostId).toFile())
            .start();
    broker.closeAfter(() -> pod.destroyForcibly().waitFor());
    return pod;
  }
}
