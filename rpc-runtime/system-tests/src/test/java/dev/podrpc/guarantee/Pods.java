package dev.podrpc.guarantee;

import dev.podrpc.rig.Child;
import dev.podrpc.rig.RabbitCluster;
import dev.podrpc.testing.BrokerLink;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The pods of one situation. Each is a process with a small heap, behind a link of its own. */
final class Pods implements AutoCloseable {
  private record Pod(String id, Child process, BrokerLink link, Path runs) {}

  private final List<RabbitCluster.Node> nodes;
  private final Path directory;
  private final List<Pod> all = new ArrayList<>();
  private final Deque<Pod> live = new ConcurrentLinkedDeque<>();

  /** The first pod connects to the first node, and the others to the last. */
  Pods(List<RabbitCluster.Node> nodes, Path directory) {
    this.nodes = nodes;
    this.directory = directory;
  }

  RabbitCluster.Node node() {
    return nodes.get(0);
  }

  void start() {
    String id = "pod" + all.size();
    BrokerLink link = BrokerLink.to(nodes.get(all.isEmpty() ? 0 : nodes.size() - 1).uri());
    Path runs = directory.resolve(id + ".runs");
    Child process =
        Child.java(
            KindsPod.class,
            "128m",
            Map.of("POD_IP", id),
            directory.resolve(id + ".log"),
            Stream.concat(
                    Stream.of(runs.toString(), link.uri()),
                    nodes.stream().skip(1).map(RabbitCluster.Node::uri))
                .toArray(String[]::new));
    Pod pod = new Pod(id, process, link, runs);
    all.add(pod);
    process.awaitOutput("Serving");
    live.add(pod);
  }

  String oldestId() {
    return live.isEmpty() ? "none" : live.getFirst().id();
  }

  BrokerLink oldestLink() {
    return live.getFirst().link();
  }

  void closeOldest() {
    live.remove().process().terminate();
  }

  void killOldest() {
    live.remove().process().close();
  }

  /** How many times each call has run. */
  Map<String, Long> runs() throws IOException {
    List<String> ids = new ArrayList<>();
    for (Pod pod : all) {
      ids.addAll(Files.readAllLines(pod.runs()));
    }
    return ids.stream().collect(Collectors.groupingBy(id -> id, Collectors.counting()));
  }

  String logs() {
    return all.stream().map(pod -> pod.process().output()).collect(Collectors.joining());
  }

  @Override
  public void close() {
    all.forEach(pod -> pod.process().close());
    all.forEach(pod -> pod.link().close());
  }
}
