package dev.podrpc.benchmarks;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** What the broker's process has used, as Linux counts it. */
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

  private static String pid() {
    return requireNonNull(
        System.getenv("PODRPC_BROKER_PID"), "set PODRPC_BROKER_PID, as .ci/bench does");
  }
}
