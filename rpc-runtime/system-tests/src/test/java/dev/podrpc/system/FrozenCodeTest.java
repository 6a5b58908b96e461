package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.RpcRuntime;
import java.io.IOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Code that each release generated, with a program written against it, on today's runtime. */
@Tag("broker-neutral")
class FrozenCodeTest extends LabTest {
  static List<Path> releases() throws IOException {
    try (Stream<Path> folders = Files.list(Path.of("src/test/resources/frozen"))) {
      return folders.toList();
    }
  }

  @ParameterizedTest
  @MethodSource("releases")
  @SuppressWarnings("unchecked")
  void stillCompilesAndRuns(Path release, @TempDir Path classes) throws Exception {
    List<String> arguments =
        new ArrayList<>(
            List.of(
                "-proc:none",
                "-d",
                classes.toString(),
                "-cp",
                System.getProperty("java.class.path")));
    try (Stream<Path> sources = Files.list(release)) {
      sources.map(Path::toString).forEach(arguments::add);
    }
    assertThat(
            ToolProvider.getSystemJavaCompiler()
                .run(null, null, null, arguments.toArray(String[]::new)))
        .isZero();
    rig.peer().declare("frozen.request");

    try (URLClassLoader loader =
        new URLClassLoader(new URL[] {classes.toUri().toURL()}, getClass().getClassLoader())) {
      Function<RpcRuntime, Map<String, String>> program =
          (Function<RpcRuntime, Map<String, String>>)
              loader.loadClass("frozen.Program").getConstructor().newInstance();

      assertThat(program.apply(rig.runtime("frozen", options -> options.hostId("pod"))))
          .isNotEmpty()
          .allSatisfy((expected, actual) -> assertThat(actual).isEqualTo(expected));
    }
  }
}
