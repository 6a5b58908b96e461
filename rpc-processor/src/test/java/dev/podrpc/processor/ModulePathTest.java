package dev.podrpc.processor;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.testing.TestBroker;
import dev.podrpc.testing.WithBroker;
import java.io.File;
import java.nio.file.Path;
import java.util.ArrayList;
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

    assertThat(
            java(
                folder,
                "--module-path",
                modules + File.pathSeparator + build.classes(),
                "--module",
                "shop/shop.Orders",
                broker.uri()))
        .contains("module shop: Order[pod=pod-1, items=[tea]]");
  }

  @Test
  void exceptionsForTestsNeedOnlyWhatTheRuntimeExports(@TempDir Path folder) throws Exception {
    assertThat(
            java(
                folder,
                "--module-path",
                Build.path(Fixtures.runtime()),
                "--add-modules",
                "dev.podrpc",
                "--class-path",
                Build.path(Fixtures.libraries("/rpc-runtime/testing/", "/podrpc/rpc-testing/")),
                Fixtures.ROOT.resolve("modular-test/Failures.java").toString()))
        .contains(
            "module dev.podrpc: Test.call on test.request: no reply in time",
            "module dev.podrpc: Test.call on test.request: 404 NO_ROOM: No such room.");
  }

  /** Runs a JVM, and returns its output. */
  private static String java(Path folder, String... arguments) throws Exception {
    List<String> command = new ArrayList<>(List.of(arguments));
    command.add(0, Path.of(System.getProperty("java.home"), "bin", "java").toString());
    Path output = folder.resolve("output");
    Process java =
        new ProcessBuilder(command)
            .redirectErrorStream(true)
            .redirectOutput(output.toFile())
            .start();
    try {
      assertThat(java.waitFor(120, SECONDS)).isTrue();
    } finally {
      java.destroyForcibly();
    }
    return Fixtures.read(output);
  }
}
