package dev.podrpc.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podrpc.rig.Child;
import dev.podrpc.rig.Peer;
import dev.podrpc.rig.RabbitCluster;
import dev.podrpc.rig.Rig;
import dev.podrpc.testing.BrokerLink;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The bad things that happen. Each returns when it has ended. */
enum Fault {
  KILL_POD,
  FREEZE_A_POD,
  FREEZE_A_CALLER,
  HANG_HANDLERS,
  OVERLOAD,
  SKEWED_CLOCK,
  POISON,
  RESTART_NODE,
  KILL_NODE,
  CUT_A_POD,
  CUT_THE_CALLER,
  STALL_A_POD,
  STALL_THE_CALLER,
  THROTTLE_THE_CALLER,
  MEMORY_ALARM,
  DELETE_QUEUE;

  /**
   * Whether no healthy pod is left on the shared queue for a while, so that its breaker may open.
   */
  boolean stopsEveryPod() {
    return this == POISON || this == DELETE_QUEUE;
  }

  void strike(Fleet fleet, NumberedClient client, Random random) throws InterruptedException {
    int victim = random.nextInt(Fleet.SIZE);
    RabbitCluster.Node node = fleet.cluster.node(victim);
    int party = name().endsWith("THE_CALLER") ? Fleet.SIZE : victim;
    List<BrokerLink> links = fleet.links.get(party);
    switch (this) {
      case KILL_POD -> {
        fleet.killPod(victim);
        fleet.startPod(victim);
      }
      case FREEZE_A_POD -> fleet.freezePod(victim, silence(random));
      case FREEZE_A_CALLER -> freezeACaller(fleet, silence(random));
      case HANG_HANDLERS -> {
        client.hang(fleet.hostIds().get(victim), 14_000);
        Thread.sleep(14_000);
      }
      case OVERLOAD -> overload(client);
      case SKEWED_CLOCK -> callWithASlowClock(node);
      case POISON -> poison(fleet, node);
      case RESTART_NODE -> {
        node.ctl("stop_app");
        node.ctl("start_app");
      }
      case KILL_NODE -> {
        node.kill();
        // It stays down until each pod has been reached through the nodes that are left.
        await()
            .atMost(Duration.ofSeconds(15))
            .ignoreExceptions()
            .until(() -> fleet.hostIds().stream().allMatch(id -> client.connectedAt(id) > 0));
        node.start();
      }
      case CUT_A_POD, CUT_THE_CALLER ->
          fleet.disconnect(party, BrokerLink::cut, random.nextInt(200, 5000));
      case STALL_A_POD, STALL_THE_CALLER ->
          fleet.disconnect(party, BrokerLink::stall, silence(random));
      case THROTTLE_THE_CALLER -> {
        links.forEach(link -> link.throttle(1_000_000));
        NumberedClient patient = client.withTimeout(Duration.ofMinutes(1));
        Stream.generate(() -> patient.burn(0, 1_500_000))
            .limit(5)
            .toList()
            .forEach(CompletableFuture::join);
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

  /** Some silences end before the heartbeats are missed, and some do not. */
  private static int silence(Random random) {
    return random.nextInt(4000, 18_000);
  }

  private static void freezeACaller(Fleet fleet, int millis) throws InterruptedException {
    try (Child caller = fleet.startSecondCaller()) {
      Thread.sleep(500);
      caller.signal("STOP");
      Thread.sleep(millis);
      caller.signal("CONT");
      assertThat(caller.awaitSuccess()).contains("{" + Numbered.QUEUE + "=CLOSED}");
    }
  }

  /** For ten seconds, about twice what the three pods can do. */
  private static void overload(NumberedClient client) throws InterruptedException {
    List<CompletableFuture<String>> endings = new ArrayList<>();
    for (long end = System.nanoTime() + SECONDS.toNanos(10);
        System.nanoTime() - end < 0;
        Thread.sleep(10)) {
      for (int i = 0; i < 9; i++) {
        endings.add(client.burn(500, 0).exceptionally(Throwable::toString));
      }
    }
    assertThat(endings.stream().map(CompletableFuture::join))
        .anyMatch(String::isEmpty)
        .anyMatch(ending -> ending.contains("OVERLOADED"));
  }

  private static void callWithASlowClock(RabbitCluster.Node node) {
    try (Rig rig = new Rig(node::uri)) {
      Peer peer = rig.peer();
      for (int skew : new int[] {2000, 3100, 600_000}) {
        Map<String, Object> headers =
            Map.of(
                "podrpc-timeout-ms", 3000, "podrpc-sent-at-ms", System.currentTimeMillis() - skew);
        JsonNode reply =
            Peer.json(
                peer.send(Numbered.QUEUE, request("burn", "{\"millis\":1200}"), headers).next());
        assertThat(reply.get("status_code").asInt()).as("%s", reply).isEqualTo(200);
      }
    }
  }

  private static void poison(Fleet fleet, RabbitCluster.Node node) {
    try (Rig rig = new Rig(node::uri)) {
      int podsBefore = fleet.filesOfRuns.size();
      Peer.Requests reply = rig.peer().send(Numbered.QUEUE, request("poison", "{}"), Map.of());
      await()
          .atMost(Duration.ofMinutes(2))
          .until(
              () -> {
                fleet.replaceDeadPods();
                return reply.waiting() > 0;
              });
      fleet.replaceDeadPods();
      assertThat(Peer.json(reply.next()).at("/data/reason").asString())
          .isEqualTo("TOO_MANY_DELIVERIES");
      assertThat(fleet.filesOfRuns.size() - podsBefore).as("pods that it halted").isBetween(1, 3);
    }
  }

  private static byte[] request(String method, String data) {
    return "{\"uri\":\"/Numbered/%s\",\"method\":\"POST\",\"data\":%s}"
        .formatted(method, data)
        .getBytes(UTF_8);
  }
}
