package dev.podrpc.processor;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.testing.TestBroker;
import dev.podrpc.testing.WithBroker;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@WithBroker
class ModulePathTest {
  @Test
  void aNamedModuleThatRequiresOnlyTheRuntimeCompilesCleanlyAndMakesACall(
      TestBroker broker, @TempDir Path folder) throws Exception {
    String modules = Build.path(Fixtures.runtime());
    Build build =
        new Build(folder)
            .sources(Fixtures.in("modular"))
            .sources(Fixtures.in("modular/shop"))
            .onlyLibraries(List.of())
            .options("--module-path", modules, "-Xlint:all", "-Werror");
    assertThat(build.javac()).isEmpty();

    Path output = folder.resolve("output");
    Process java =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "--module-path",
                modules + File.pathSeparator + build.classes(),
                "--module",
                "shop/shop.Orders",
                broker.uri())
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(java.waitFor(120, SECONDS)).isTrue();
    } finally {
      java.destroyForcibly();
    }

    assertThat(Fixtures.read(output)).contains("module shop: Order[pod=pod-1, items=[tea]]");
  }
}
