package dev.podrpc.conformance;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** One recorded call between Go services: a line of the file {@code podrpc.exchanges}. */
record Exchange(JsonNode json) {
  static List<Exchange> load() throws IOException {
    return Files.readAllLines(Path.of(System.getProperty("podrpc.exchanges"))).stream()
        .map(line -> new Exchange(Json.MAPPER.readTree(line)))
        .toList();
  }

  /** The name of the Go client's method. */
  String goMethod() {
    return toString().split("/", 2)[0];
  }

  boolean isPing() {
    return request().path("uri").asString().equals("/v1/ping");
  }

  boolean isRaw() {
    return goMethod().equals("SendRequest");
  }

  boolean isDelayed() {
    return json.path("delay_ms").asLong() > 0;
  }

  String queue() {
    return json.path("queue").asString();
  }

  long timeoutMillis() {
    return json.path("timeout_ms").asLong();
  }

  JsonNode args() {
    return json.path("args");
  }

  /** The pod that is called; any, for a call to a shared queue. */
  String hostId() {
    return Stream.of("hostID", "asteriskID", "rtpengineID", "podID")
        .filter(args()::has)
        .map(name -> args().get(name).asString())
        .findFirst()
        .orElse("any");
  }

  /** The request, with the correctly escaped URI where Go's is not. */
  ObjectNode request() {
    ObjectNode request = (ObjectNode) json.get("request").deepCopy();
    return json.has("equivalent_uri") ? request.set("uri", json.get("equivalent_uri")) : request;
  }

  JsonNode response() {
    return json.path("response");
  }

  JsonNode error() {
    return json.path("error");
  }

  /** The result as Java has it. Two Go methods return a pair, and Go's empty list is null. */
  JsonNode expectedResult(Class<?> resultType) {
    JsonNode expect = json.path("expect");
    return switch (goMethod()) {
      // The second value is a page token that the Go client works out for itself.
      case "ContactV1CaseList" -> expect.get(0);
      case "CallV1CallsCreate" ->
          Json.MAPPER
              .createObjectNode()
              .set("calls", expect.get(0))
              .set("groupcalls", expect.get(1));
      default -> expect.isNull() && resultType == List.class ? Json.of("[]") : expect;
    };
  }

  @Override
  public String toString() {
    return json.path("name").asString();
  }
}
