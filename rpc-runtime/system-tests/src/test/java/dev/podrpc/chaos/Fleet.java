package dev.podrpc.chaos;

import static org.awaitility.Awaitility.await;

import dev.podrpc.rig.Child;
import dev.podrpc.rig.RabbitCluster;
import dev.podrpc.testing.BrokerLink;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Three nodes, three pods and a caller's way in, each party behind links of its own. */
final class Fleet implements AutoCloseable {
  static final int SIZE = 3;

  final RabbitCluster cluster;
  final List<Path> filesOfRuns = new ArrayList<>();

  /** The pods' links, and then the caller's. */
  final List<List<BrokerLink>> links = new ArrayList<>();

  private final Path directory;
  private final Child[] pods = new Child[SIZE];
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
    String uid = "uid" + filesOfRuns.size();
    Path runs = directory.resolve(uid + ".runs");
    filesOfRuns.add(runs);
    String[] arguments =
        Stream.concat(Stream.of(runs.toString()), Stream.of(uris(index))).toArray(String[]::new);
    pods[index] =
        Child.java(
            ChaosPod.class,
            "128m",
            Map.of("POD_IP", "pod" + index, "POD_UID", uid),
            directory.resolve(uid + ".log"),
            arguments);
    String hostId = "pod" + index + "_" + uid;
    // A pod that finds a poisoned request waiting may halt before it can say that it serves.
    await()
        .atMost(Duration.ofSeconds(90))
        .until(
            () -> !pods[index].isAlive() || pods[index].output().contains("Serving as " + hostId));
    hostIds.set(index, hostId);
  }

  void killPod(int index) {
    pods[index].close();
  }

  void signalPod(int index, String signal) {
    pods[index].signal(signal);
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
