package dev.podrpc.chaos;

import dev.podrpc.rig.RabbitCluster;
import dev.podrpc.testing.BrokerLink;
import java.util.List;
import java.util.Random;

/** The bad things that happen. Each returns when it has ended. */
enum Fault {
  KILL_POD,
  RESTART_NODE,
  KILL_NODE,
  CUT_A_POD,
  CUT_THE_CALLER,
  STALL_A_POD,
  STALL_THE_CALLER,
  MEMORY_ALARM,
  DELETE_QUEUE;

  void strike(Fleet fleet, Random random) throws InterruptedException {
    int victim = random.nextInt(Fleet.SIZE);
    RabbitCluster.Node node = fleet.cluster.node(victim);
    List<BrokerLink> links =
        fleet.links.get(this == CUT_THE_CALLER || this == STALL_THE_CALLER ? Fleet.SIZE : victim);
    switch (this) {
      case KILL_POD -> {
        fleet.killPod(victim);
        fleet.startPod(victim);
      }
      case RESTART_NODE -> {
        node.ctl("stop_app");
        node.ctl("start_app");
      }
      case KILL_NODE -> {
        node.kill();
        node.start();
      }
      case CUT_A_POD, CUT_THE_CALLER -> {
        links.forEach(BrokerLink::cut);
        Thread.sleep(random.nextInt(200, 5000));
        links.forEach(BrokerLink::restore);
      }
      case STALL_A_POD, STALL_THE_CALLER -> {
        links.forEach(BrokerLink::stall);
        Thread.sleep(random.nextInt(4000, 18_000)); // Some end before the heartbeats notice.
        links.forEach(BrokerLink::restore);
      }
      case MEMORY_ALARM -> {
        node.raiseMemoryAlarm();
        Thread.sleep(random.nextInt(3000, 8000));
        node.clearMemoryAlarm();
      }
      case DELETE_QUEUE -> {
        // Lets a restarted member catch up. One that lags is the subject of LaggingMemberTest.
        Thread.sleep(10_000);
        node.ctl("delete_queue", Numbered.QUEUE);
      }
    }
  }
}
