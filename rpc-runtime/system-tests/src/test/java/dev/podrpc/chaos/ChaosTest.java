package dev.podrpc.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podrpc.BreakerState;
import dev.podrpc.BreakerTransition;
import dev.podrpc.MethodPolicy;
import dev.podrpc.RpcRuntime;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/** The chaos run, which {@code .ci/chaos} starts. The seed fixes the faults, not the threads. */
@EnabledIfSystemProperty(named = "podrpc.chaos.calls", matches = "\\d+")
class ChaosTest {
  private static final Duration RECOVERY = Duration.ofSeconds(10);
  private static final Duration COOLDOWN = Duration.ofSeconds(30);

  private final long seed = Long.getLong("podrpc.chaos.seed");
  private final Ledger ledger = new Ledger();
  private final Set<String> opened = ConcurrentHashMap.newKeySet();
  private volatile boolean sharedIsClosed = true;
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
              .breakerListener(this::noteOpening)
              .method(
                  "Numbered.*",
                  MethodPolicy.builder().attempts(3).hedgeAfter(Duration.ofMillis(500)).build())
              .method("Numbered.poison", MethodPolicy.builder().build())
              .method("Numbered.burn", MethodPolicy.builder().build())
              .build()) {
        run(fleet, new NumberedClient(runtime), new NumberedEventsPublisher(runtime));
      }
      report.add(ledger.audit(fleet.filesOfRuns));
      ledger.auditStored(fleet.filesOfRuns);
      report.add(ledger.auditEvents(fleet.filesOfRuns, fleet.takeFailedEvents()));
      report.add(fleet.auditKeys());
    } finally {
      Files.writeString(Path.of("target", "chaos.txt"), report.toString());
    }
  }

  private void run(Fleet fleet, NumberedClient client, NumberedEvents events)
      throws InterruptedException {
    long started = System.nanoTime();
    try (Callers callers = new Callers(fleet, client, events, ledger, seed)) {
      await().atMost(Duration.ofMinutes(2)).until(() -> callers.haveAllSucceededSince(started));
      await().atMost(Duration.ofMinutes(2)).until(() -> ledger.size() > 2000);
    }
    Footprint caller = Footprint.whenIdle(Footprint::take);
    Footprint pod = Footprint.whenIdle(() -> client.footprint(fleet.hostIds().get(0)));
    long channels = fleet.channels() - fleet.sideConsumers();
    try (Callers callers = new Callers(fleet, client, events, ledger, seed)) {
      strike(fleet, client, callers);
      await()
          .atMost(Duration.ofMinutes(30))
          .until(() -> ledger.size() >= Integer.getInteger("podrpc.chaos.calls"));
    }
    await()
        .atMost(Duration.ofSeconds(40))
        .untilAsserted(
            () -> {
              // The caller opens a channel for its first cancellation, and another after its
              // breaker has
              // opened. A pod has one for each side queue, one for announcing those, and one for
              // claims once it has had a delayed request.
              assertThat(fleet.channels() - fleet.sideConsumers())
                  .as("channels")
                  .isBetween(channels - 2 * Fleet.SIZE - 1, channels + 2 + 2 * Fleet.SIZE);
              assertThat(Footprint.take())
                  .matches(now -> now.isBackAt(caller), "back at " + caller);
              assertThat(fleet.hostIds().stream().map(client::footprint))
                  .allMatch(now -> now.isBackAt(pod), "back at " + pod);
            });
    report.add("caller before: %s; after: %s".formatted(caller, Footprint.take()));
    report.add(
        "a pod before: %s; pods after: %s"
            .formatted(pod, fleet.hostIds().stream().map(client::footprint).toList()));
    report.add(
        "channels before: "
            + channels
            + "; after, without side queues: "
            + (fleet.channels() - fleet.sideConsumers()));
  }

  private void noteOpening(BreakerTransition change) {
    if (change.to() == BreakerState.OPEN) {
      opened.add(change.target());
    }
    if (change.target().equals(Numbered.QUEUE)) {
      sharedIsClosed = change.to() == BreakerState.CLOSED;
    }
  }

  private void strike(Fleet fleet, NumberedClient client, Callers callers)
      throws InterruptedException {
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
      opened.clear();
      fault.strike(fleet, client, random);
      long ended = System.nanoTime();
      await("calls succeeding again after " + fault)
          .pollInterval(Duration.ofMillis(20))
          .atMost(RECOVERY.plus(COOLDOWN))
          .until(() -> callers.haveAllSucceededSince(ended) && sharedIsClosed);
      Duration recovery = Duration.ofNanos(System.nanoTime() - ended);
      boolean sharedOpened = opened.contains(Numbered.QUEUE);
      boolean podOpened =
          fleet.hostIds().stream().anyMatch(id -> opened.contains(Numbered.QUEUE + "." + id));
      report.add(
          "%-19s all kinds of call succeeded %,6d ms after its end%s"
              .formatted(
                  fault,
                  recovery.toMillis(),
                  sharedOpened
                      ? "; the shared breaker opened"
                      : podOpened ? "; a pod's breaker opened" : ""));
      assertThat(sharedOpened && !fault.stopsEveryPod())
          .as("the shared breaker opened in %s, while a healthy pod had room", fault)
          .isFalse();
      if (!sharedOpened && !podOpened) {
        assertThat(recovery).as("recovery from %s", fault).isLessThan(RECOVERY);
      }
      if (fault == Fault.KILL_POD) {
        Thread.sleep(Numbered.TIMEOUT_MILLIS); // A call that the pod lost would time out by now.
        assertThat(ledger.idempotentFailures)
            .as("idempotent calls that a killed pod failed")
            .hasValue(failuresBefore);
      }
    }
  }
}
