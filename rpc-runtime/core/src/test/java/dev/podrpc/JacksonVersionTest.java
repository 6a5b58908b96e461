package dev.podrpc;

import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Builds a runtime on older releases of Jackson, which the build copies to target/old-jackson. */
class JacksonVersionTest {
  /** Runs in the class loader that has the old jars. */
  public static final class Start implements Callable<Void> {
    @Override
    public Void call() throws Exception {
      try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress())) {
        RpcRuntime.builder("app").uri("amqp://127.0.0.1:" + silent.getLocalPort()).build().close();
      }
      return null;
    }
  }

  @ParameterizedTest
  @CsvSource({
    "databind-3.0.4 core-3.0.4 annotations-2.20, jackson-databind 3.1 or later, has 3.0.4",
    "core-3.0.4, jackson-core 3.1 or later, has 3.0.4",
    "annotations-2.20, jackson-annotations 2.21 or later, has an older one"
  })
  void aJacksonThatIsTooOldFailsTheStartWithTheVersionThatIsNeeded(
      String jars, String needed, String found) {
    assertThatThrownBy(() -> startWith(jars.split(" ")))
        .isInstanceOf(IllegalStateException.class)
        .hasMessageContainingAll(needed, found);
  }

  @Test
  void theOldestJacksonThatIsNamedStarts() {
    assertThatCode(() -> startWith("databind-3.1.0", "core-3.1.0")).doesNotThrowAnyException();
  }

  private static void startWith(String... jars) throws Exception {
    List<URL> path = new ArrayList<>();
    for (String jar : jars) {
      path.add(Path.of("target/old-jackson/jackson-" + jar + ".jar").toRealPath().toUri().toURL());
    }
    for (String entry : System.getProperty("java.class.path").split(File.pathSeparator, -1)) {
      if (Stream.of(jars).noneMatch(jar -> entry.contains("jackson-" + jar.split("-", -1)[0]))) {
        path.add(Path.of(entry).toUri().toURL());
      }
    }
    try (URLClassLoader loader =
        new URLClassLoader(path.toArray(URL[]::new), ClassLoader.getPlatformClassLoader())) {
      ((Callable<?>) loader.loadClass(Start.class.getName()).getConstructor().newInstance()).call();
    }
  }
}
