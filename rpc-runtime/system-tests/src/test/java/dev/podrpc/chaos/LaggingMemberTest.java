package dev.podrpc.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podrpc.RpcRuntime;
import dev.podrpc.rig.Peer;
import dev.podrpc.rig.RabbitCluster;
import dev.podrpc.rig.Rig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.CleanupMode;
import org.junit.jupiter.api.io.TempDir;

/**
 * A quorum queue that is deleted while a member lags lingers for 5 s, and spoils the channels that
 * use it meanwhile. {@code .ci/chaos} starts this.
 */
@EnabledIfSystemProperty(named = "podrpc.chaos.calls", matches = "\\d+")
class LaggingMemberTest {
  private static final Duration PATIENCE = Duration.ofMinutes(1);

  @Test
  @Timeout(value = 10, unit = TimeUnit.MINUTES)
  void everyPodAndABusyCallerRecover(@TempDir(cleanup = CleanupMode.ON_SUCCESS) Path directory)
      throws Exception {
    try (Fleet fleet = new Fleet(directory);
        Rig rig = new Rig(fleet.cluster.node(0)::uri)) {
      fleet.startPods();
      RpcRuntime runtime = rig.runtime("lag-caller");
      NumberedClient client = new NumberedClient(runtime);
      Ledger ledger = new Ledger();

      try (Callers callers =
          new Callers(fleet, client, new NumberedEventsPublisher(runtime), ledger, 1)) {
        await().atMost(PATIENCE).until(() -> ledger.size() > 2000);
        deleteWhileAMemberLags(fleet.cluster);
        long ended = System.nanoTime();

        await("calls succeeding again")
            .atMost(PATIENCE)
            .until(() -> callers.haveAllSucceededSince(ended));
        System.out.printf(
            "All kinds of call succeeded %,d ms after a lagging deletion%n",
            TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - ended));
      }

      Peer peer = rig.peer();
      await("every pod consuming")
          .atMost(PATIENCE)
          .until(() -> peer.inspect(Numbered.QUEUE).getConsumerCount() == Fleet.SIZE);
      ledger.audit(fleet.filesOfRuns);

      // Stored requests that were in the queue went with it. None may be lost from now on.
      int first = ledger.size();
      assertThat(ledger.store(Ledger.ONE_WAY, client.after(Duration.ZERO)::write)).isTrue();
      assertThat(ledger.store(Ledger.DELAYED, client.after(Duration.ofMillis(500))::write))
          .isTrue();
      await("stored requests running")
          .atMost(PATIENCE)
          .until(() -> ledger.storedAndNotRun(first, fleet.filesOfRuns).isEmpty());
    }
  }

  private static void deleteWhileAMemberLags(RabbitCluster cluster) throws InterruptedException {
    String leaders = cluster.node(0).ctl("list_queues", "--no-table-headers", "name", "leader");
    List<RabbitCluster.Node> followers =
        cluster.nodes().stream()
            .filter(
                node -> leaders.lines().noneMatch((Numbered.QUEUE + "\t" + node.name())::equals))
            .toList();
    assertThat(followers).hasSize(2);
    try (Rig rig = new Rig(followers.get(0)::uri)) {
      Peer peer = rig.peer();
      followers.get(1).signal("STOP");
      CompletableFuture<Boolean> deleted =
          CompletableFuture.supplyAsync(() -> peer.tryDelete(Numbered.QUEUE));
      Thread.sleep(1000);
      followers.get(1).signal("CONT");
      assertThat(deleted.join()).isTrue();
    }
  }
}
