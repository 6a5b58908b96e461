package dev.podrpc.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the broker's process has used. */
final class BrokerProcess {
  private BrokerProcess() {}

  static long cpuNanos() {
    return ProcessHandle.of(Long.parseLong(pid()))
        .flatMap(broker -> broker.info().totalCpuDuration())
        .orElseThrow()
        .toNanos();
  }

  static long residentKibibytes() throws IOException {
    return Files.readAllLines(Path.of("/proc", pid(), "status")).stream()
        .filter(line -> line.startsWith("VmRSS:"))
        .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
        .findFirst()
        .orElseThrow();
  }

  /**
   * What the Erlang VM holds after a garbage collection, which varies less than resident memory.
   */
  static long liveBytes() throws IOException {
    String ctl =
        requireNonNull(
            System.getenv("PODRPC_BROKER_CTL"), "set PODRPC_BROKER_CTL, as .ci/bench does");
    Process process =
        new ProcessBuilder(
                "bash",
                "-c",
                ctl + " eval '[garbage_collect(P) || P <- processes()], erlang:memory(total).'")
            .redirectError(ProcessBuilder.Redirect.INHERIT)
            .start();
    return Long.parseLong(new String(process.getInputStream().readAllBytes(), UTF_8).strip());
  }

  private static String pid() {
    return requireNonNull(
        System.getenv("PODRPC_BROKER_PID"), "set PODRPC_BROKER_PID, as .ci/bench does");
  }
}
