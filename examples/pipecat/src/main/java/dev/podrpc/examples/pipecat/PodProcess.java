package dev.podrpc.examples.pipecat;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.UUID;

/** A {@link PipecatPod} in a JVM of its own, which does not outlive this one. */
final class PodProcess implements AutoCloseable {
  private final Process process;

  PodProcess(String amqpUri, String podIp) throws IOException {
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();
    ProcessBuilder builder =
        new ProcessBuilder(
                java,
                "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn",
                "-cp",
                System.getProperty("java.class.path"),
                PipecatPod.class.getName())
            .redirectError(ProcessBuilder.Redirect.INHERIT);
    builder
        .environment()
        .putAll(
            Map.of(
                "AMQP_URI",
                amqpUri,
                "POD_IP",
                podIp,
                "POD_UID",
                UUID.randomUUID().toString().substring(0, 8)));
    process = builder.start();
    Runtime.getRuntime().addShutdownHook(new Thread(this::kill));
  }

  /** Waits until the pod serves, and returns its host id. */
  String awaitHostId() throws IOException {
    for (String line; (line = process.inputReader(UTF_8).readLine()) != null; ) {
      if (line.startsWith("Serving as ")) {
        return line.substring("Serving as ".length());
      }
    }
    throw new IOException("a pod ended before it served");
  }

  /** SIGKILL: the pod says no goodbye. */
  void kill() {
    process.destroyForcibly().onExit().join();
  }

  @Override
  public void close() {
    kill();
  }
}
