package dev.podrpc.chaos;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podrpc.RpcRuntime;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The chaos run, which {@code .ci/chaos} starts. The seed fixes the faults, not the threads. */
@EnabledIfSystemProperty(named = "podrpc.chaos.calls", matches = "\\d+")
class ChaosTest {
  private final long seed = Long.getLong("podrpc.chaos.seed");
  private final Ledger ledger = new Ledger();
  private final StringJoiner report = new StringJoiner("\n", "", "\n");

  @Test
  @Timeout(value = 1, unit = TimeUnit.HOURS)
  void everyCallEndsByItsDeadlineRunsAtMostOnceAndWorksAgainAfterEachFault(
      @TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) throws Exception {
    try (Fleet fleet = new Fleet(directory)) {
      fleet.startPods();
      try (RpcRuntime runtime =
          RpcRuntime.builder("chaos-caller")
              .uri(fleet.uris(Fleet.SIZE))
              .breaker(Callers.POLICY)
              .build()) {
        run(fleet, new NumberedClient(runtime));
      }
      report.add(ledger.audit(fleet.filesOfRuns));
    } finally {
      Files.writeString(Path.of("target", "chaos.txt"), report.toString());
    }
  }

  private void run(Fleet fleet, NumberedClient client) throws InterruptedException {
    long started = System.nanoTime();
    try (Callers callers = new Callers(fleet, client, ledger, seed)) {
      await().atMost(Duration.ofMinutes(2)).until(() -> callers.haveAllSucceededSince(started));
      await().atMost(Duration.ofMinutes(2)).until(() -> ledger.size() > 2000);
    }
    Footprint caller = Footprint.whenIdle(Footprint::take);
    Footprint pod = Footprint.whenIdle(() -> client.footprint(fleet.hostIds().get(0)));
    long channels = fleet.channels();
    try (Callers callers = new Callers(fleet, client, ledger, seed)) {
      strike(fleet, callers);
      await()
          .atMost(Duration.ofMinutes(30))
          .until(() -> ledger.size() >= Integer.getInteger("podrpc.chaos.calls"));
    }
    await()
        .atMost(Duration.ofSeconds(40))
        .untilAsserted(
            () -> {
              assertThat(fleet.channels()).as("channels").isEqualTo(channels);
              assertThat(Footprint.take())
                  .matches(now -> now.isBackAt(caller), "back at " + caller);
              assertThat(fleet.hostIds().stream().map(client::footprint))
                  .allMatch(now -> now.isBackAt(pod), "back at " + pod);
            });
    report.add("caller before: %s; after: %s".formatted(caller, Footprint.take()));
    report.add(
        "a pod before: %s; pods after: %s"
            .formatted(pod, fleet.hostIds().stream().map(client::footprint).toList()));
    report.add("channels before and after: " + channels);
  }

  private void strike(Fleet fleet, Callers callers) throws InterruptedException {
    Random random = new Random(seed);
    List<Fault> faults = new ArrayList<>();
    Collections.nCopies(Integer.getInteger("podrpc.chaos.rounds"), List.of(Fault.values()))
        .forEach(faults::addAll);
    Collections.shuffle(faults, random);
    for (Fault fault : faults) {
      if (fault == Fault.KILL_POD) {
        Thread.sleep(Numbered.TIMEOUT_MILLIS); // Until the last fault's calls have all ended.
      }
      int failuresBefore = ledger.idempotentFailures.get();
      fault.strike(fleet, random);
      long ended = System.nanoTime();
      await("calls succeeding again after " + fault)
          .pollInterval(Duration.ofMillis(20))
          .atMost(Duration.ofSeconds(10))
          .until(() -> callers.haveAllSucceededSince(ended));
      report.add(
          "%-16s all kinds of call succeeded %,5d ms after its end"
              .formatted(fault, NANOSECONDS.toMillis(System.nanoTime() - ended)));
      if (fault == Fault.KILL_POD) {
        Thread.sleep(Numbered.TIMEOUT_MILLIS); // A call that the pod lost would time out by now.
        assertThat(ledger.idempotentFailures)
            .as("idempotent calls that a killed pod failed")
            .hasValue(failuresBefore);
      }
    }
  }
}
