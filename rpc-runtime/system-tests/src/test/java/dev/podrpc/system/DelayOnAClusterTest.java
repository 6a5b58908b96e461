package dev.podrpc.system;

import dev.podrpc.rig.RabbitCluster;
import dev.podrpc.rig.Rig;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.awaitility.core.ConditionTimeoutException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** It runs with the chaos run, since it needs RabbitMQ 4 and three nodes. */
@EnabledIfSystemProperty(named = "podrpc.chaos.calls", matches = "\\d+")
@Timeout(value = 6, unit = TimeUnit.MINUTES)
class DelayOnAClusterTest extends DelayFaults {
  private static RabbitCluster cluster;

  @BeforeAll
  @Timeout(value = 6, unit = TimeUnit.MINUTES) // The chaos run's other cluster shares the cores.
  static void start(@TempDir Path directory) {
    cluster = new RabbitCluster(directory, 3);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Override
  Rig newRig() {
    return new Rig(() -> cluster.node(1).uri());
  }

  /** Everyone connects to the first node, so it leads the queues. It stays down to the end. */
  @Test
  void requestsSurviveTheLossOfANode() {
    try {
      requestsKeepTheirPromiseThrough(
          "one node of three lost", cluster.node(0)::kill, true, uris());
    } catch (ConditionTimeoutException e) {
      String queues =
          cluster.node(1).ctl("list_queues", "name", "messages", "messages_dlx", "consumers");
      throw new AssertionError("The broker still holds:\n" + queues, e);
    }
    cluster.node(0).start();
  }

  @Test
  void requestsSurviveARollingRestart() {
    Runnable roll =
        () ->
            cluster
                .nodes()
                .forEach(
                    node -> {
                      node.ctl("stop_app");
                      node.ctl("start_app");
                    });
    requestsKeepTheirPromiseThrough("three nodes restarted in turn", roll, true, uris());
  }

  private static String[] uris() {
    return cluster.nodes().stream().map(RabbitCluster.Node::uri).toArray(String[]::new);
  }
}
