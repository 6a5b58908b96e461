package dev.podrpc.conformance;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.rabbitmq.client.AMQP;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.rig.Rig;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;

/** Generated servers understand VoIPbin's Go client, and give it the replies that it expects. */
@EnabledIfSystemProperty(named = "podrpc.exchanges", matches = ".+")
class ServerConformanceTest {
  @RegisterExtension final Rig rig = new Rig();

  /** A raw request has no contract, and the runtime alone answers a ping. */
  static Stream<Exchange> calls() throws IOException {
    return Exchange.load().stream().filter(exchange -> !exchange.isRaw() && !exchange.isPing());
  }

  /** The other pings show what a caller makes of a server that is old, wrong or silent. */
  static Stream<Exchange> goodPings() throws IOException {
    return Exchange.load().stream()
        .filter(exchange -> exchange.isPing() && exchange.response().has("data"))
        .filter(exchange -> exchange.error().isMissingNode());
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("calls")
  void aServerAnswersAsGoDoes(Exchange exchange) throws Exception {
    Endpoint expected = Endpoint.of(exchange);
    CompletableFuture<Endpoint> handled = new CompletableFuture<>();
    rig.serve(
        runtime(exchange),
        Generated.bind(
            expected.contract(),
            (self, method, arguments) -> {
              handled.complete(
                  new Endpoint(method, arguments == null ? List.of() : Arrays.asList(arguments)));
              return outcome(exchange, method);
            }));

    if (exchange.isDelayed()) {
      rig.peer()
          .publish(
              exchange.queue(),
              new AMQP.BasicProperties(),
              Json.MAPPER.writeValueAsBytes(exchange.request()));
    } else {
      assertReply(
          rig.peer().call(exchange.queue(), exchange.request().toString()),
          exchange,
          expected.method());
    }

    assertThat(handled.get(30, SECONDS).method()).isEqualTo(expected.method());
    assertThat(Json.tree(handled.join().arguments())).isEqualTo(Json.tree(asReceived(expected)));
  }

  @ParameterizedTest(name = "{0}")
  @MethodSource("goodPings")
  void theRuntimeAnswersAPingAsGoDoes(Exchange exchange) throws Exception {
    rig.serve(
        runtime(exchange),
        Generated.bind(CallServices.PipecatV1.class, (self, method, arguments) -> null));

    JsonNode reply = rig.peer().call(exchange.queue(), exchange.request().toString());

    assertThat(reply.get("status_code")).isEqualTo(exchange.response().get("status_code"));
    assertThat(reply.at("/data/host_id")).isEqualTo(exchange.response().at("/data/host_id"));
    assertThat(reply.get("data").propertyNames())
        .containsExactlyInAnyOrderElementsOf(exchange.response().get("data").propertyNames());
  }

  private RpcRuntime runtime(Exchange exchange) {
    String service = exchange.error().path("domain").asString("service");
    return rig.runtime(service, builder -> builder.hostId(exchange.hostId()));
  }

  private static Object outcome(Exchange exchange, Method method) {
    JsonNode error = exchange.error();
    if (!error.isMissingNode()) {
      throw new RpcStatusException(
          error.get("status_code").asInt(),
          error.path("reason").asString(""),
          error.path("message").asString(""));
    }
    Class<?> type = method.getReturnType();
    return type == void.class
        ? null
        : Json.bind(exchange.expectedResult(type), method.getGenericReturnType());
  }

  private static void assertReply(JsonNode reply, Exchange exchange, Method method) {
    JsonNode recorded = exchange.response();
    int status = recorded.get("status_code").asInt();
    // A handler that returns gives 200, where Go's may choose 202 or 204.
    assertThat(reply.get("status_code").asInt())
        .as("%s", reply)
        .isEqualTo(status < 300 ? 200 : status);
    if (exchange.error().path("kind").asString("").equals("typed")) {
      Json.assertHolds(reply, recorded, "reply");
    } else if (status < 300 && method.getReturnType() != void.class) {
      JsonNode result = exchange.expectedResult(method.getReturnType());
      Json.assertHolds(reply.get("data"), wrappedLike(recorded.path("data"), result), "data");
    }
  }

  /** Where Go's result is one field of the recorded reply, ours must be in that field too. */
  private static JsonNode wrappedLike(JsonNode recorded, JsonNode result) {
    for (Map.Entry<String, JsonNode> field : recorded.properties()) {
      if (field.getValue().equals(result)) {
        return Json.MAPPER.createObjectNode().set(field.getKey(), result);
      }
    }
    return result;
  }

  /** Go's nil list or map reaches a handler as an empty one. */
  private static List<Object> asReceived(Endpoint call) {
    List<Object> arguments = new ArrayList<>(call.arguments());
    Parameter[] parameters = call.method().getParameters();
    for (int i = 0; i < parameters.length; i++) {
      if (arguments.get(i) == null) {
        arguments.set(
            i, Map.of(List.class, List.of(), Map.class, Map.of()).get(parameters[i].getType()));
      }
    }
    return arguments;
  }
}
