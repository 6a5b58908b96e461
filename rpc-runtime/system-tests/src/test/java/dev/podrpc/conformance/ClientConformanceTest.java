package dev.podrpc.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.rabbitmq.client.Delivery;
import dev.podrpc.RpcRequest;
import dev.podrpc.RpcResponse;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.RpcTimeoutException;
import dev.podrpc.TargetUnavailableException;
import dev.podrpc.rig.Peer;
import dev.podrpc.rig.Rig;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Generated clients send what VoIPbin's Go client sends, and read its replies alike. */
@EnabledIfSystemProperty(named = "podrpc.exchanges", matches = ".+")
class ClientConformanceTest {
  @RegisterExtension final Rig rig = new Rig();

  @ParameterizedTest(name = "{0}")
  @MethodSource("dev.podrpc.conformance.Exchange#load")
  void aClientCallsAsGoDoes(Exchange exchange) throws Exception {
    assumeTrue(!exchange.isDelayed() || Rig.isRabbitMq(), "only RabbitMQ can delay requests");
    RpcRuntime runtime = rig.runtime("caller");
    var request = new Script(rig.peer(), exchange.queue()).answerNext(exchange.response());

    if (exchange.isPing()) {
      assertOutcome(exchange, void.class, () -> ping(exchange, runtime));
    } else if (exchange.isRaw()) {
      assertOutcome(exchange, RpcResponse.class, () -> runtime.sendRequest(raw(exchange)));
    } else {
      call(exchange, Endpoint.of(exchange), runtime);
    }

    assertEnvelope(Peer.json(request.join()), exchange.request());
    assertProperties(request.join(), exchange);
  }

  private static void call(Exchange exchange, Endpoint endpoint, RpcRuntime runtime)
      throws Exception {
    Object client = Generated.client(endpoint.contract(), runtime);
    if (exchange.isDelayed()) {
      // The recorded delays are of up to 100 s, and are no part of the request.
      endpoint.callOn(
          client
              .getClass()
              .getMethod("after", Duration.class)
              .invoke(client, Duration.ofMillis(100)));
    } else {
      assertOutcome(exchange, endpoint.method().getReturnType(), () -> endpoint.callOn(client));
    }
  }

  private static Object ping(Exchange exchange, RpcRuntime runtime) {
    // A ping has only a second, which is not meant to cover the first connection too.
    await().pollDelay(Duration.ZERO).until(() -> runtime.health().ready());
    new CallServices_PipecatV1Client(runtime).ping(exchange.hostId());
    return null;
  }

  private static RpcRequest raw(Exchange exchange) {
    JsonNode args = exchange.args();
    return RpcRequest.of(
            args.get("queue").asString(), args.get("method").asString(), args.get("uri").asString())
        .withJson(args.get("data").toString())
        .withTimeout(Duration.ofMillis(args.get("timeout").asLong()));
  }

  private static void assertOutcome(Exchange exchange, Class<?> resultType, Callable<Object> call)
      throws Exception {
    JsonNode error = exchange.error();
    switch (error.path("kind").asString("none")) {
      case "none" ->
          Json.assertHolds(Json.tree(call.call()), exchange.expectedResult(resultType), "result");
      case "timeout" -> assertThatThrownBy(call::call).isInstanceOf(RpcTimeoutException.class);
      case "host_mismatch" ->
          assertThatThrownBy(call::call).isInstanceOf(TargetUnavailableException.class);
      default ->
          assertThatThrownBy(call::call)
              .isInstanceOfSatisfying(
                  RpcStatusException.class, thrown -> assertStatus(thrown, error));
    }
  }

  private static void assertStatus(RpcStatusException thrown, JsonNode error) {
    assertThat(thrown.statusCode()).isEqualTo(error.get("status_code").asInt());
    assertThat(thrown.reason()).isEqualTo(error.path("reason").asString(""));
    assertThat(thrown.domain()).isEqualTo(error.path("domain").asString(""));
    assertThat(thrown.statusMessage()).isEqualTo(error.path("message").asString(""));
    if (error.has("status")) {
      assertThat(thrown.status()).isEqualTo(error.get("status").asString());
    }
  }

  private static void assertEnvelope(JsonNode sent, JsonNode recorded) {
    assertThat(sent.get("method")).isEqualTo(recorded.get("method"));
    assertThat(sent.get("uri")).isEqualTo(recorded.get("uri"));
    assertThat(sent.get("publisher").asString()).isEqualTo("caller");
    assertThat(sent.get("data")).isEqualTo(recorded.get("data"));
    // With no data, Go writes either type.
    assertThat(sent.get("data_type").asString())
        .isEqualTo(recorded.has("data") ? recorded.get("data_type").asString() : "");
  }

  private static void assertProperties(Delivery request, Exchange exchange) {
    String expiration = request.getProperties().getExpiration();
    if (exchange.isDelayed()) {
      assertThat(request.getProperties().getReplyTo()).isNull();
      assertThat(expiration).isNull();
    } else if (Rig.isRabbitMq()) {
      // It is the time that was left, so a long timeout shows as more than the default. The
      // embedded broker rewrites it as an instant.
      long timeout = exchange.timeoutMillis();
      assertThat(Long.parseLong(expiration)).isBetween(timeout > 3000 ? 3001L : 0L, timeout);
    }
  }
}
