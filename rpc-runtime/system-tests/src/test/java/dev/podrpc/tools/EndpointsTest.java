package dev.podrpc.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Turns the list of VoIPbin's endpoints into contracts, and leaves their document for CI to give to
 * the official parser.
 */
@EnabledIfSystemProperty(named = "podrpc.exchanges", matches = ".+")
@Tag("slow")
class EndpointsTest {
  private static final Map<String, String> TYPES =
      Map.of(
          "string",
          "String",
          "uuid.UUID",
          "java.util.UUID",
          "int",
          "int",
          "bool",
          "boolean",
          "uint64",
          "long",
          "[]string",
          "java.util.List<String>",
          "[]uuid.UUID",
          "java.util.List<java.util.UUID>",
          "map[string]string",
          "java.util.Map<String, String>");

  @Test
  void everyRouteIsAnOperation(@TempDir Path folder) throws Exception {
    List<JsonNode> endpoints =
        Files.readAllLines(
                Path.of(System.getProperty("podrpc.exchanges")).resolveSibling("endpoints.jsonl"))
            .stream()
            .map(JsonMapper.shared()::readTree)
            .toList();
    // Several Go methods can share a route, and the runtime answers pings itself.
    Map<String, Map<String, String>> byQueue = new TreeMap<>();
    for (JsonNode endpoint : endpoints) {
      String route = endpoint.get("verb").asString() + " " + endpoint.get("path").asString();
      if (!route.equals("GET /v1/ping")) {
        byQueue
            .computeIfAbsent(endpoint.get("queue").asString(), queue -> new TreeMap<>())
            .putIfAbsent(route, method(endpoint, route));
      }
    }
    StringBuilder source =
        new StringBuilder(
            "import dev.podrpc.annotation.*; import com.fasterxml.jackson.annotation.*; public interface Fleet {\n");
    byQueue.forEach(
        (queue, methods) ->
            source.append(
                (queue.contains("{host}")
                            ? "@PerPod @RpcService(queue = \"unused\", podQueue = \"%s\")"
                            : "@RpcService(queue = \"%s\")")
                        .formatted(queue)
                    + " interface "
                    + queue.replaceAll("\\W", "_")
                    + " {\n"
                    + String.join("\n", methods.values())
                    + "}\n"));
    Path file = Files.writeString(folder.resolve("Fleet.java"), source.append("}"));
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-d",
                    folder.toString(),
                    "-cp",
                    System.getProperty("java.class.path"),
                    "-processor",
                    "dev.podrpc.processor.RpcProcessor",
                    file.toString()))
        .isZero();

    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, getClass().getClassLoader())) {
      Path written =
          Files.writeString(
              Files.createDirectories(Path.of("target/schemas")).resolve("voipbin.json"),
              ContractSchema.of(loader.loadClass("Fleet").getDeclaredClasses()).toJson());
      Document document = Document.read(written);

      assertThat(endpoints).hasSize(524);
      assertThat(document.operations())
          .hasSize(byQueue.values().stream().mapToInt(Map::size).sum());
      assertThat(Compatibility.compare(document, document)).isEmpty();
    }
  }

  private static String method(JsonNode endpoint, String route) {
    List<String> parameters = new ArrayList<>();
    if (endpoint.get("queue").asString().contains("{host}")) {
      parameters.add("@HostId String host");
    }
    String path =
        Pattern.compile("%s")
            .matcher(route)
            .replaceAll(
                variable -> {
                  parameters.add("String p" + variable.start());
                  return "{p" + variable.start() + "}";
                });
    List<String> keys =
        Pattern.compile("(\\w+)=")
            .matcher(endpoint.get("query").asString())
            .results()
            .map(key -> key.group(1))
            .toList();
    keys.forEach(key -> parameters.add("String " + key));
    if (endpoint.get("body").asString().endsWith("-param")) {
      parameters.add("@Body java.util.Map<String, Object> body");
    } else {
      endpoint
          .path("fields")
          .forEach(
              field ->
                  parameters.add(
                      "@JsonProperty(\"%s\") %s f%d"
                          .formatted(
                              field.get("json").asString(),
                              TYPES.getOrDefault(field.path("type").asString(""), "Object"),
                              parameters.size())));
    }
    String result =
        switch (endpoint.get("return").asString()) {
          case "void" -> "void";
          case "list" -> "java.util.List<Object>";
          default -> "java.util.Map<String, Object>";
        };
    return "@Rpc(\"%s%s\") %s %s(%s);"
        .formatted(
            path,
            keys.isEmpty() ? "" : "?" + String.join("&", keys),
            result,
            endpoint.get("name").asString(),
            String.join(", ", parameters));
  }
}
