package dev.podrpc.processor;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.processor.parse.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** In a fixture, a comment that opens with a caret is an error that is due on the line above. */
class CompileErrorsTest {
  private static final String MARK = "// ^ ";
  private static final List<String> KEYS = Stream.of(Problem.values()).map(Problem::key).toList();

  @TempDir static Path shared;
  private static List<Path> library;
  @TempDir Path folder;

  @BeforeAll
  static void compileALibraryWithoutParameterNamesAndLoseOneOfItsClasses() throws IOException {
    Build build =
        new Build(shared)
            .sources(Fixtures.in("library"))
            .processors()
            .source(
                "Continuation.java",
                "package kotlin.coroutines; public interface Continuation<T> {}");
    assertThat(build.javac()).isEmpty();
    Files.delete(build.classes().resolve("library/Gone.class"));
    library = List.of(build.classes());
  }

  @Test
  void oneCompilationReportsEveryMistakeOnItsLine() throws IOException {
    Build build = new Build(folder).sources(Fixtures.in("errors")).libraries(library);

    assertThat(build.options("-Xmaxerrs", "1000").javac())
        .containsExactlyInAnyOrderElementsOf(expectedIn("errors"));
  }

  @Test
  void ecjReportsTheSameMistakes() throws IOException {
    Build build = new Build(folder).sources(Fixtures.in("errors")).libraries(library);

    assertThat(build.ecj()).containsExactlyInAnyOrderElementsOf(expectedIn("errors"));
  }

  @Test
  void aBuildWithoutTheRuntimeIsToldToAddIt() throws IOException {
    Build build =
        new Build(folder)
            .sources(Fixtures.in("no-runtime"))
            .onlyLibraries(Fixtures.libraries("/rpc-annotations/"));

    assertThat(build.javac()).isEqualTo(expectedIn("no-runtime"));
  }

  @Test
  void aTypeWithNoPackageCannotShareItsNameWithOneOfTheClients() throws IOException {
    Build build =
        new Build(folder)
            .source("Delayed.java", "record Delayed() {}")
            .source(
                "Api.java",
                "@dev.podrpc.annotation.RpcService(queue = \"q\") interface Api { Delayed get(); }");

    assertThat(build.javac())
        .singleElement()
        .asString()
        .startsWith("Api.java:1: [podrpc:name-clash]");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@RpcService(queue = \"q\") interface Api extends Api {}",
        "@RpcService(queue = \"q\") interface Api extends String {}",
        "@RpcService(queue = \"q\") interface Api { Loop get(); } class Loop extends Loop {}",
        "@RpcService(queue = \"q\") interface Api { void a(int x, int x); }",
        "@RpcService(queue = \"q\") interface Api { void a(); void a(); }",
        "@RpcService(queue = \"q\") interface Api { void a(java.util.Map<String> m); }",
        "@RpcService(queue = \"q\") interface Api { void a(java.util.List<int> m); }",
        "@RpcService(queue = \"q\") interface Api { @Rpc(timeoutMillis = \"1\") void a(); }",
        "@RpcService(queue = \"q\") interface Api { @ServeStale int a(); }",
        "@RpcService(queue = \"q\") interface Api { @Gone void a(@Gone int b); }",
        "@RpcService(queue = \"q\") interface Api { @Body void a(); }",
        "@RpcService(queue = \"q\") interface Api { @PerPod int FIELD = 1; }",
        "@RpcEvents interface Api {}",
        "@RpcEvents(exchange = \"e\") interface Api { @Event(Gone.TYPE) void a(); }",
        "@RpcService interface Api {}"
      })
  void invalidJavaNeitherCrashesTheProcessorNorIsBlamedOnGeneratedCode(String source)
      throws IOException {
    Build build = new Build(folder).source("Api.java", "import dev.podrpc.annotation.*;" + source);

    assertThat(build.javac()).isNotEmpty().allMatch(message -> message.startsWith("Api.java:1:"));
  }

  @ParameterizedTest
  @CsvSource({
    "io.vertx.core, Future, Mono<T> or Uni<T>",
    "io.reactivex.rxjava3.core, ObservableSource, Multi<T> or Kotlin's Flow<T>",
    "org.reactivestreams, Publisher, Flux<T>"
  })
  void anotherLibrarysAsynchronousTypeIsRefusedWithThoseThatWork(
      String home, String type, String advice) throws IOException {
    Build build =
        new Build(folder)
            .source(type + ".java", "package %s; public interface %s<T> {}".formatted(home, type))
            .source(
                "Api.java",
                "@dev.podrpc.annotation.RpcService(queue = \"q\") interface Api { %s.%s<String> get(); }"
                    .formatted(home, type));

    assertThat(build.javac()).singleElement().asString().contains("[podrpc:type-not-json]", advice);
  }

  @Test
  void everyKeyHasATest() {
    String expected = expectedIn("errors").toString() + expectedIn("no-runtime");

    assertThat(KEYS).allSatisfy(key -> assertThat(expected).contains("[podrpc:" + key + "]"));
  }

  @Test
  void theManualListsExactlyTheKeys() {
    String manual = Fixtures.read(Path.of("../docs/reference/compile-errors.md"));

    assertThat(Pattern.compile("(?m)^\\| `([a-z0-9-]+)` \\|").matcher(manual).results())
        .map(row -> row.group(1))
        .containsExactlyInAnyOrderElementsOf(KEYS);
  }

  private static List<String> expectedIn(String fixtures) {
    List<String> expected = new ArrayList<>();
    for (Path file : Fixtures.in(fixtures)) {
      List<String> lines = Fixtures.read(file).lines().map(String::strip).toList();
      int code = 0;
      for (int i = 0; i < lines.size(); i++) {
        if (lines.get(i).startsWith(MARK)) {
          expected.add(
              file.getFileName() + ":" + code + ": " + lines.get(i).substring(MARK.length()));
        } else {
          code = i + 1;
        }
      }
    }
    return expected;
  }
}
