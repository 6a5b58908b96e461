package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.rig.Peer;
import dev.podrpc.rig.RabbitCluster;
import dev.podrpc.rig.Rig;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@EnabledIfSystemProperty(named = RabbitCluster.SBIN, matches = ".+")
class DelayOnOneNodeTest extends DelayFaults {
  private static RabbitCluster cluster;
  private static RabbitCluster.Node node;

  @BeforeAll
  static void start(@TempDir Path directory) {
    cluster = new RabbitCluster(directory, 1);
    node = cluster.node(0);
  }

  @AfterAll
  static void stop() {
    cluster.close();
  }

  @Override
  Rig newRig() {
    return new Rig(() -> node.uri());
  }

  @Test
  @Timeout(value = 6, unit = TimeUnit.MINUTES)
  void requestsForAQuorumQueueSurviveACleanRestart() {
    Runnable restart =
        () -> {
          node.ctl("stop_app");
          node.ctl("start_app");
        };
    requestsKeepTheirPromiseThrough("restart, quorum queue", restart, true, node.uri());
  }

  @Test
  @Timeout(value = 6, unit = TimeUnit.MINUTES)
  void requestsForAClassicQueueSurviveAKill() {
    requestsKeepTheirPromiseThrough(
        "kill, classic queue", DelayOnOneNodeTest::killAndStart, false, node.uri());
  }

  /** After a crash, a classic queue marks all that it held as redelivered. */
  @Test
  void dueRequestsThatWaitedForAPodThroughAKillRunOrAreCounted() {
    Peer peer = rig.peer();
    peer.declare(Lab.QUEUE);
    // RabbitMQ can lose a quorum queue that it made just before a crash. The manual states that
    // limit.
    LabClient.Delayed later = client().withTimeout(LONG).after(Duration.ofSeconds(2));
    for (int i = 0; i < 10; i++) {
      later.echo("idempotent");
      later.work("once");
    }
    eventually().until(() -> peer.inspect(Lab.QUEUE).getMessageCount() == 20);

    killAndStart();
    Pod pod = pod("a");

    eventually()
        .untilAsserted(
            () -> {
              List<String> runs = List.copyOf(pod.runs());
              assertThat(Collections.frequency(runs, "idempotent")).isGreaterThanOrEqualTo(10);
              assertThat(
                      Collections.frequency(runs, "once")
                          + count("podrpc.server.refusals", "reason", "OUTCOME_UNKNOWN"))
                  .isGreaterThanOrEqualTo(10);
            });
  }

  @Test
  void eventsThatWaitForARetryOutlastARestart() {
    RetriedEvents events = new RetriedEvents(id -> id);
    rig.runtime(
            "billing",
            options -> options.eventRetryDelays(Duration.ofSeconds(15)).meterRegistry(meters))
        .subscribe("billing.subscribe", CallEventsSubscriber.bind(events));
    List<String> ids = RetriedEvents.publish(caller(), 300);
    eventually().until(() -> count("podrpc.events.retried") == ids.size());

    node.ctl("stop_app");
    assertThat(events.handled).hasSizeLessThan(ids.size());
    node.ctl("start_app");

    eventually()
        .atMost(Duration.ofMinutes(1))
        .untilAsserted(() -> assertThat(events.handled).containsExactlyInAnyOrderElementsOf(ids));
  }

  private static void killAndStart() {
    node.kill();
    node.start();
  }
}
