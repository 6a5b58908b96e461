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
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.SpringApplication;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.web.client.HttpClientErrorException;
import org.springframework.web.client.RestClient;

/** The gateway runs in this JVM, and each session pod in one of its own. */
@WithBroker
class RolloutIT {
  @TempDir Path logs;
  private RestClient http;
  private String base;

  @Test
  @Timeout(240)
  void bothPodsAreReplacedAndHandTheirSessionsOver(TestBroker broker) throws Exception {
    Map<String, Process> old =
        Map.of("old-a", startPod(broker, "old-a"), "old-b", startPod(broker, "old-b"));
    RpcRuntime gateway = startGateway(broker);
    awaitPod(gateway, "old-a");
    awaitPod(gateway, "old-b");
    Map<String, Session> live = new HashMap<>();
    while (live.size() < 2) {
      Session session = start();
      if (live.putIfAbsent(session.hostId(), session) != null) {
        stop(session);
      }
    }
    AtomicBoolean rolling = new AtomicBoolean(true);
    CompletableFuture<Integer> traffic =
        CompletableFuture.supplyAsync(
            () -> runShortSessions(rolling), task -> new Thread(task).start());

    for (Session session : live.values()) {
      startPod(broker, "new-for-" + session.hostId());
      awaitPod(gateway, "new-for-" + session.hostId());
      Iterator<String> events = watch(session);
      assertThat(events.next()).isEqualTo("a title");

      say(session, "acme");
      old.get(session.hostId()).destroy(); // SIGTERM

      assertThat(events).toIterable().containsExactly("hello");
      assertThatThrownBy(() -> say(session, "acme")).hasMessageContaining("SESSION_MOVED");
      Session moved = locate(session);
      assertThat(moved.id()).isEqualTo(session.id());
      assertThat(moved.hostId()).isNotEqualTo(session.hostId());
      Iterator<String> laterEvents = watch(moved);
      assertThat(laterEvents.next()).isEqualTo("a title");
      say(moved, "acme");
      stop(moved);

      assertThat(laterEvents).toIterable().containsExactly("hello");
      assertThat(old.get(session.hostId()).waitFor(1, TimeUnit.MINUTES))
          .as("the pod left before its grace period of 2 minutes")
          .isTrue();
    }
    rolling.set(false);

    assertThat(traffic.join()).isPositive();
    Session last = start();
    assertThatThrownBy(() -> say(last, "another tenant")).hasMessageContaining("SESSION_NOT_FOUND");
    stop(last);
    assertThat(watch(last)).toIterable().containsExactly("SESSION_NOT_FOUND");
    assertThatThrownBy(() -> http.post().uri("/sessions?title=").retrieve().toBodilessEntity())
        .hasMessageContaining("INVALID_FIELDS");
  }

  private int runShortSessions(AtomicBoolean rolling) {
    int count = 0;
    for (; rolling.get(); count++) {
      Session session = following(start(), each -> say(each, "acme"));
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(50));
      following(session, this::stop);
    }
    return count;
  }

  /** Makes a call on whichever pod holds the session now, and returns that address. */
  private Session following(Session session, Consumer<Session> call) {
    try {
      call.accept(session);
      return session;
    } catch (HttpClientErrorException.Gone moved) {
      return following(locate(session), call);
    }
  }

  private Session locate(Session session) {
    return http.post().uri(path(session) + "/locate").retrieve().body(Session.class);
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
    return "/sessions/" + session.hostId() + "/" + session.id();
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
