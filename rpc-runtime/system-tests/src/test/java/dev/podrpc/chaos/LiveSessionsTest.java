package dev.podrpc.chaos;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.RpcRuntime;
import dev.podrpc.rig.RabbitCluster;
import dev.podrpc.testing.BrokerLink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * The part of the chaos run in which 200 live sessions and 6,000 keys lose broker nodes, on default
 * options.
 */
@EnabledIfSystemProperty(named = "podrpc.chaos.calls", matches = "\\d+")
@Timeout(value = 15, unit = TimeUnit.MINUTES)
class LiveSessionsTest {
  private Fleet fleet;
  private RpcRuntime runtime;
  private LiveSessions sessions;

  @BeforeEach
  void start(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory) {
    fleet = new Fleet(directory);
    fleet.startPods();
    runtime = RpcRuntime.builder("sessions-caller").uri(fleet.uris(Fleet.SIZE)).build();
    sessions = new LiveSessions(runtime, fleet.hostIds());
    sessions.awaitProgress(Duration.ofSeconds(30));
  }

  @AfterEach
  void stop() {
    sessions.close();
    runtime.close();
    fleet.close();
  }

  @Test
  void noStreamFailsAndNoKeyMovesWhileNodesRestartAndOneIsLost() throws Exception {
    try (HeldKeys keys = new HeldKeys(fleet, runtime)) {
      write(keys.claim());
      keys.addPod();
      keys.assertNoneMoved("a pod is added");

      fleet.disconnect(1, BrokerLink::cut, 2000);
      sessions.awaitProgress(Duration.ofSeconds(15));
      keys.assertNoneMoved("a pod reconnects");

      for (RabbitCluster.Node node : fleet.cluster.nodes()) {
        outlast(
            "a node restarts",
            () -> {
              node.ctl("stop_app");
              node.ctl("start_app");
            },
            1);
        keys.assertNoneMoved("a node restarts");
      }

      RabbitCluster.Node busiest = fleet.busiestNode();
      // Longer than a stream is given to resume, and than either side takes to give the other up.
      outlast("a node is killed and left down", busiest::kill, 30);
      keys.assertNoneMoved("a node is killed");

      write(keys.killAnOwner());
    }
  }

  @Test
  @EnabledIfSystemProperty(named = "podrpc.chaos.rounds", matches = "[2-9]|\\d\\d+")
  void podsAnswerAgainWhileANodeStaysFrozen() throws Exception {
    long start = System.currentTimeMillis();
    fleet.cluster.node(1).signal("STOP");
    sessions.awaitProgress(Duration.ofMinutes(3));
    report("a node is frozen", start);
  }

  @Test
  @EnabledIfSystemProperty(named = "podrpc.chaos.rounds", matches = "[2-9]|\\d\\d+")
  void podsAnswerAgainWhileANodeStaysCutOff() throws Exception {
    long start = System.currentTimeMillis();
    fleet.cluster.node(1).cutOff();
    sessions.awaitProgress(Duration.ofMinutes(2));
    report("a node is cut off", start);
  }

  private void outlast(String name, Runnable fault, int watchSeconds) throws Exception {
    long start = System.currentTimeMillis();
    fault.run();
    Thread.sleep(SECONDS.toMillis(watchSeconds));
    sessions.awaitProgress(Duration.ofSeconds(45));
    report(name, start);

    assertThat(sessions.failures()).as("streams that failed when %s", name).isEmpty();
    assertThat(sessions.longestSilenceSince(start)).as(name).isLessThan(Duration.ofSeconds(15));
    assertThat(sessions.slowestReturnSince(start)).as(name).isLessThan(Duration.ofSeconds(1));
  }

  private void report(String name, long start) throws IOException {
    write(
        "%s: a pod was silent for up to %,d ms, and for %,d ms after reconnecting; %d streams have failed; %,d items so far"
            .formatted(
                name,
                sessions.longestSilenceSince(start).toMillis(),
                sessions.slowestReturnSince(start).toMillis(),
                sessions.failures().size(),
                sessions.items()));
  }

  private static void write(String line) throws IOException {
    Files.writeString(
        Path.of("target", "sessions.txt"),
        line + "\n",
        StandardOpenOption.CREATE,
        StandardOpenOption.APPEND);
  }
}
