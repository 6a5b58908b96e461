package dev.podrpc.rig;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A process that a test starts, with its output in a file. Closing kills it and its children. */
public final class Child implements AutoCloseable {
  private final Process process;
  private final Path output;

  public Child(List<String> command, Map<String, String> environment, Path output) {
    this.output = output;
    ProcessBuilder builder =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(output.toFile());
    builder.environment().putAll(environment);
    try {
      process = builder.start();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a main class of the tests in a JVM of its own. */
  public static Child java(
      Class<?> main,
      String heap,
      Map<String, String> environment,
      Path output,
      String... arguments) {
    List<String> command = new ArrayList<>();
    command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
    command.addAll(
        List.of(
            "-Xmx" + heap,
            "-XX:TieredStopAtLevel=1",
            "-cp",
            System.getProperty("java.class.path"),
            main.getName()));
    command.addAll(List.of(arguments));
    return new Child(command, environment, output);
  }

  public Child awaitOutput(String text) {
    await()
        .atMost(Duration.ofSeconds(90))
        .until(() -> !process.isAlive() || output().contains(text));
    assertThat(output()).contains(text);
    return this;
  }

  /** Waits for the process to succeed, and returns its output. */
  public String awaitSuccess() {
    int status = process.onExit().orTimeout(90, SECONDS).join().exitValue();
    assertThat(status).as(this::output).isZero();
    return output();
  }

  public String output() {
    try {
      return new String(Files.readAllBytes(output), UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Sends a signal, such as STOP or CONT. */
  public void signal(String name) {
    new Child(
            List.of("sh", "-c", "kill -s " + name + " " + process.pid()),
            Map.of(),
            output.resolveSibling("signal.log"))
        .awaitSuccess();
  }

  public boolean isAlive() {
    return process.isAlive();
  }

  /** SIGTERM, and waits for the end. */
  public void terminate() {
    process.destroy();
    process.onExit().orTimeout(90, SECONDS).join();
  }

  /** SIGKILL. */
  @Override
  public void close() {
    List<ProcessHandle> children = process.descendants().toList();
    children.forEach(ProcessHandle::destroyForcibly);
    process.destroyForcibly().onExit().join();
  }
}
