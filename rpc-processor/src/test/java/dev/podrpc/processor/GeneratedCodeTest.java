package dev.podrpc.processor;

import static com.google.testing.compile.Compiler.javac;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.testing.compile.Compilation;
import com.google.testing.compile.JavaFileObjects;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import javax.tools.JavaFileObject;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** After a change that is meant, rewrite the golden files with {@code -Dgolden.update=true}. */
class GeneratedCodeTest {
  @TempDir Path folder;

  @Test
  void matchesTheGoldenFiles() throws IOException {
    Compilation compilation =
        javac()
            .withProcessors(new RpcProcessor())
            .withClasspath(Fixtures.runtime().stream().map(Path::toFile).toList())
            .compile(
                JavaFileObjects.forResource("golden/CallEvents.java"),
                JavaFileObjects.forResource("golden/PipecatV1.java"),
                JavaFileObjects.forResource("golden/Rooms.java"),
                JavaFileObjects.forResource("golden/Shop.java"),
                JavaFileObjects.forResource("golden/Speech.java"));

    assertThat(compilation.diagnostics()).isEmpty();
    Map<String, String> generated = new TreeMap<>();
    for (JavaFileObject file : compilation.generatedSourceFiles()) {
      String name = Path.of(file.getName()).getFileName().toString();
      generated.put(name, file.getCharContent(false).toString());
      if (Boolean.getBoolean("golden.update")) {
        Files.writeString(Fixtures.ROOT.resolve("golden/expected/" + name), generated.get(name));
      }
    }
    assertThat(generated).isEqualTo(golden());
  }

  @Test
  void isTheSameFromEcj() throws IOException {
    Build build = new Build(folder).sources(Fixtures.in("golden"));

    assertThat(build.ecj()).isEmpty();
    assertThat(build.generated()).isEqualTo(golden());
  }

  @Test
  void dependsOnNeitherTheLocaleNorTheOrderOfFiles() throws IOException {
    List<Path> reversed = new ArrayList<>(Fixtures.in("golden"));
    Collections.reverse(reversed);
    Build build = new Build(folder).sources(reversed).options("-proc:only");
    Locale before = Locale.getDefault();
    Locale.setDefault(Locale.forLanguageTag("tr")); // Its upper case of "i" is not "I".
    try {
      assertThat(build.javac()).isEmpty();
    } finally {
      Locale.setDefault(before);
    }

    assertThat(build.generated()).isEqualTo(golden());
  }

  @Test
  void awkwardNamesAndTypesCompileWithoutAWarningAndAlikeInEcj() throws IOException {
    Build javac = new Build(folder.resolve("javac")).sources(Fixtures.in("awkward"));
    Build ecj = new Build(folder.resolve("ecj")).sources(Fixtures.in("awkward"));

    // With "processing", javac would warn that no processor claims Jackson's annotations.
    assertThat(javac.options("-Xlint:all,-processing,-path", "-Xdoclint:all,-missing").javac())
        .isEmpty();
    assertThat(ecj.ecj()).isEmpty();
    assertThat(ecj.generated()).isEqualTo(javac.generated());
  }

  @Test
  void passesEveryLintWithoutJSpecify() throws IOException {
    List<Path> libraries = new ArrayList<>(Fixtures.runtime());
    libraries.removeAll(Fixtures.libraries("/jspecify/"));
    Build build =
        new Build(folder)
            .sources(List.of(Fixtures.ROOT.resolve("golden/PipecatV1.java")))
            .onlyLibraries(libraries)
            .options("-Xlint:all", "-Werror");

    assertThat(build.javac()).isEmpty();
  }

  @Test
  void aDeclarationsNullableIsKeptAndReachesTheDescriptor() throws IOException {
    Build build =
        new Build(folder)
            .source("Nullable.java", "@interface Nullable {}")
            .source(
                "Api.java",
                """
                @dev.podrpc.annotation.RpcService(queue = "q")
                interface Api {
                  @Nullable String find(@Nullable String[] names);
                }
                """);

    assertThat(build.javac()).isEmpty();
    assertThat(build.generated().get("ApiClient.java"))
        .containsIgnoringWhitespaces("@Nullable public String find(@Nullable String[] names)");
    assertThat(build.generated().get("Api_Contract.java"))
        .contains(".field(\"names\", Operation.nullable(String[].class))")
        .contains(".returns(Operation.nullable(String.class))");
  }

  @Test
  void aNullableTypeArgumentOfAParentReachesItsMethods() throws IOException {
    Build build =
        new Build(folder)
            .source(
                "Api.java",
                """
                import org.jspecify.annotations.Nullable;

                @dev.podrpc.annotation.RpcService(queue = "q")
                public interface Api extends Middle<@Nullable String> {}
                """)
            .source("Middle.java", "interface Middle<V> extends Top<java.util.List<V>> {}")
            .source("Top.java", "interface Top<V> { V get(); }");

    assertThat(build.javac()).isEmpty();
    assertThat(build.generated().get("ApiClient.java")).contains("List<@Nullable String> get()");
  }

  private static Map<String, String> golden() {
    Map<String, String> files = new TreeMap<>();
    for (Path file : Fixtures.in("golden/expected")) {
      files.put(file.getFileName().toString(), Fixtures.read(file));
    }
    return files;
  }
}
