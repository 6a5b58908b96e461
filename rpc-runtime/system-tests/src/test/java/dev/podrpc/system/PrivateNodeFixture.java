package dev.podrpc.system;

import dev.podrpc.rig.RabbitCluster;
import dev.podrpc.rig.Rig;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;

/** A test class with a RabbitMQ of its own, which a subclass starts before its first test. */
abstract class PrivateNodeFixture extends LabTest {
  static RabbitCluster cluster;
  static RabbitCluster.Node node;

  static void startNode(Path directory, String... settings) {
    cluster = new RabbitCluster(directory, 1, settings);
    node = cluster.node(0);
  }

  @AfterAll
  static void stopNode() {
    cluster.close();
  }

  @Override
  Rig newRig() {
    return new Rig(() -> node.uri());
  }
}
