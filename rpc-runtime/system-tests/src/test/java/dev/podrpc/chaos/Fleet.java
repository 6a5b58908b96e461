package dev.podrpc.chaos;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.rabbitmq.client.Channel;
import com.rabbitmq.client.GetResponse;
import dev.podrpc.rig.Child;
import dev.podrpc.rig.RabbitCluster;
import dev.podrpc.rig.Rig;
import dev.podrpc.testing.BrokerLink;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.json.JsonMapper;

/** Three nodes, three pods and a caller's way in, each party behind links of its own. */
final class Fleet implements AutoCloseable {
  static final int SIZE = 3;

  final RabbitCluster cluster;
  final List<Path> filesOfRuns = new ArrayList<>();

  /** The pods' links, and then the caller's. */
  final List<List<BrokerLink>> links = new ArrayList<>();

  private final Path directory;
  private final Map<String, Path> keyLogs = new HashMap<>();
  private final KeyAudit keyAudit = new KeyAudit();
  private final Child[] pods = new Child[SIZE + 1];
  private final List<String> hostIds = new CopyOnWriteArrayList<>(Collections.nCopies(SIZE, ""));

  Fleet(Path directory) {
    this.directory = directory;
    cluster = new RabbitCluster(directory, SIZE);
    for (int party = 0; party <= SIZE; party++) {
      List<BrokerLink> own =
          new ArrayList<>(cluster.nodes().stream().map(node -> BrokerLink.to(node.uri())).toList());
      Collections.rotate(own, party);
      links.add(own);
    }
  }

  String[] uris(int party) {
    return links.get(party).stream().map(BrokerLink::uri).toArray(String[]::new);
  }

  List<String> hostIds() {
    return hostIds;
  }

  void startPods() {
    IntStream.range(0, SIZE).forEach(this::startPod);
  }

  /** A new pod has the old one's address, and a new UID. */
  void startPod(int index) {
    hostIds.set(index, launch(index));
  }

  /** Starts a fourth pod, behind the caller's links, and returns its host id. */
  String addPod() {
    return launch(SIZE);
  }

  private String launch(int index) {
    String uid = "uid" + filesOfRuns.size();
    String hostId = "pod" + index + "_" + uid;
    Path runs = directory.resolve(uid + ".runs");
    Path keyLog = directory.resolve(uid + ".keys");
    filesOfRuns.add(runs);
    keyLogs.put(hostId, keyLog);
    String[] arguments =
        Stream.concat(Stream.of(runs.toString(), keyLog.toString()), Stream.of(uris(index)))
            .toArray(String[]::new);
    pods[index] =
        Child.java(
            ChaosPod.class,
            "128m",
            Map.of("POD_IP", "pod" + index, "POD_UID", uid),
            directory.resolve(uid + ".log"),
            arguments);
    // A pod that finds a poisoned request waiting may halt before it can say that it serves.
    await()
        .atMost(Duration.ofSeconds(90))
        .until(
            () -> !pods[index].isAlive() || pods[index].output().contains("Serving as " + hostId));
    return hostId;
  }

  void killPod(int index) {
    pods[index].close();
  }

  void freezePod(int index, int millis) throws InterruptedException {
    pods[index].signal("STOP");
    long from = System.nanoTime();
    Thread.sleep(millis);
    keyAudit.wasAway(hostIds.get(index), from, true);
    pods[index].signal("CONT");
  }

  /** Cuts or stalls all the links of a pod or of the caller, for a time. */
  void disconnect(int party, Consumer<BrokerLink> how, int millis) throws InterruptedException {
    long from = System.nanoTime();
    links.get(party).forEach(how);
    Thread.sleep(millis);
    if (party < SIZE) {
      keyAudit.wasAway(hostIds.get(party), from, false);
    }
    links.get(party).forEach(BrokerLink::restore);
  }

  String auditKeys() throws IOException {
    return keyAudit.check(keyLogs, hostIds);
  }

  /**
   * The numbers of the events that were given up. No handler throws, so only a crash may do that.
   */
  Set<Integer> takeFailedEvents() {
    String queue = NumberedEvents.QUEUE + ".failed";
    Set<Integer> numbers = new HashSet<>();
    try (Rig rig = new Rig(cluster.node(0)::uri)) {
      Channel channel = rig.peer().channel();
      for (GetResponse event = channel.basicGet(queue, true);
          event != null;
          event = channel.basicGet(queue, true)) {
        assertThat(String.valueOf(event.getProps().getHeaders().get("podrpc-failure")))
            .startsWith("TOO_MANY_DELIVERIES");
        numbers.add(JsonMapper.shared().readTree(event.getBody()).at("/data/number").asInt());
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return numbers;
  }

  void replaceDeadPods() {
    IntStream.range(0, SIZE).filter(index -> !pods[index].isAlive()).forEach(this::startPod);
  }

  Child startSecondCaller() {
    return Child.java(
            ChaosCaller.class, "128m", Map.of(), directory.resolve("caller.log"), uris(SIZE))
        .awaitOutput("Calling");
  }

  /** The node that has the most connections. */
  RabbitCluster.Node busiestNode() {
    String connections = cluster.node(0).ctl("list_connections", "--no-table-headers", "pid");
    return Collections.max(
        cluster.nodes(),
        Comparator.comparingLong(
            node -> connections.lines().filter(line -> line.contains(node.name())).count()));
  }

  long sideConsumers() {
    return cluster
        .node(0)
        .ctl("list_consumers", "--no-table-headers", "queue_name")
        .lines()
        .filter(line -> line.contains(".podrpc-wait"))
        .count();
  }

  long channels() {
    return cluster.node(0).ctl("list_channels", "--no-table-headers", "number").lines().count();
  }

  @Override
  public void close() {
    Arrays.stream(pods).filter(Objects::nonNull).forEach(Child::close);
    links.forEach(own -> own.forEach(BrokerLink::close));
    cluster.close();
  }
}
