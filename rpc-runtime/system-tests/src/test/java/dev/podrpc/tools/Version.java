package dev.podrpc.tools;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import tools.jackson.databind.json.JsonMapper;

/** One version of many small contracts, compiled as the methods of one interface to save time. */
record Version(Class<?> api, Document document) {
  private static final String IMPORTS =
      """
      import com.fasterxml.jackson.annotation.*; import dev.podrpc.annotation.*;
      import jakarta.validation.*; import jakarta.validation.constraints.*;
      import java.time.*; import java.util.*; import org.jspecify.annotations.Nullable;
      import tools.jackson.databind.*; import tools.jackson.databind.annotation.*;
      """;

  /** Each body declares a method {@code a}, which becomes {@code m} and the body's index. */
  static Version compile(Path folder, List<String> bodies)
      throws IOException, ClassNotFoundException {
    StringBuilder source =
        new StringBuilder("package versions; " + IMPORTS + "public interface All {\n");
    for (int i = 0; i < bodies.size(); i++) {
      source.append(
          "interface C%d { %s }\n"
              .formatted(
                  i, bodies.get(i).replace(" a(", " m" + i + "(").replace(" /a", " /m" + i)));
    }
    source.append(
        IntStream.range(0, bodies.size())
            .mapToObj(i -> "C" + i)
            .collect(
                Collectors.joining(
                    ", ", "@RpcService(queue = \"q\") interface Api extends ", " {} }")));
    Path file = Files.writeString(Files.createDirectories(folder).resolve("All.java"), source);
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(
                    null,
                    null,
                    null,
                    "-parameters",
                    "-d",
                    folder.toString(),
                    "-cp",
                    System.getProperty("java.class.path"),
                    "-processor",
                    "dev.podrpc.processor.RpcProcessor",
                    file.toString()))
        .isZero();
    Class<?> api =
        new URLClassLoader(new URL[] {folder.toUri().toURL()}, Version.class.getClassLoader())
            .loadClass("versions.All$Api");
    return new Version(
        api, new Document(JsonMapper.shared().readTree(ContractSchema.of(api).toJson()), ""));
  }

  /** What the check found in the body with an index. */
  static List<String> findings(List<BreakingChange> changes, int index) {
    return changes.stream()
        .filter(each -> each.place().matches("Api\\.m" + index + "\\b.*"))
        .map(BreakingChange::toString)
        .toList();
  }
}
