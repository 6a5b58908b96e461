package dev.podrpc.rig;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

/** Private RabbitMQ nodes on loopback, from the folder that {@code podrpc.rabbitmq.sbin} names. */
public final class RabbitCluster implements AutoCloseable {
  public static final String SBIN = "podrpc.rabbitmq.sbin";

  // Below the ephemeral range, so that no client takes a node's port while the node is down.
  private static final AtomicInteger PORTS = new AtomicInteger(20_000 + 1000 * Rig.FORK);

  private final Path directory;
  private final Map<String, String> environment;
  private final Child epmd;
  private final List<Node> nodes = new ArrayList<>();

  public RabbitCluster(Path directory, int size, String... settings) {
    this(directory, size, List.of(), settings);
  }

  public RabbitCluster(Path directory, int size, List<String> plugins, String... settings) {
    this.directory = directory;
    environment =
        Map.of(
            "RABBITMQ_SBIN",
            System.getProperty(SBIN),
            "ERL_EPMD_PORT",
            String.valueOf(freePort()),
            "RABBITMQ_PLUGINS",
            String.join(",", plugins));
    epmd = script("epmd", 0, List.of());

    for (int i = 0; i < size; i++) {
      nodes.add(new Node(freePort(), List.of(settings)));
    }
    try {
      nodes.forEach(Node::start);
      nodes.stream().skip(1).forEach(node -> node.ctl("join_cluster", node(0).name()));
    } catch (RuntimeException | AssertionError e) {
      close();
      throw e;
    }
  }

  /** A port that is free, as is the one after it. */
  public static int freePort() {
    while (true) {
      int port = PORTS.getAndAdd(2);
      InetAddress loopback = InetAddress.getLoopbackAddress();
      try (ServerSocket first = new ServerSocket(port, 1, loopback);
          ServerSocket second = new ServerSocket(first.getLocalPort() + 1, 1, loopback)) {
        return second.getLocalPort() - 1;
      } catch (IOException taken) {
        // Try the next pair.
      }
    }
  }

  public Node node(int index) {
    return nodes.get(index);
  }

  public List<Node> nodes() {
    return List.copyOf(nodes);
  }

  @Override
  public void close() {
    nodes.forEach(Node::kill);
    epmd.close();
  }

  private Child script(String action, int port, List<String> arguments) {
    List<String> command =
        new ArrayList<>(
            List.of(
                Rig.root().resolve(".ci/rabbitmq-node").toString(),
                action,
                directory.toString(),
                String.valueOf(port)));
    command.addAll(arguments);
    return new Child(command, environment, directory.resolve(action + port + ".log"));
  }

  /** One node, which keeps its data and its port across restarts. */
  public final class Node {
    private final int port;
    private final List<String> settings;
    private Child process;

    private Node(int port, List<String> settings) {
      this.port = port;
      this.settings = settings;
    }

    public String name() {
      return "node" + port + "@localhost";
    }

    public String uri() {
      return "amqp://guest:guest@127.0.0.1:" + port;
    }

    public void start() {
      process = script("run", port, settings);
      process.awaitOutput("completed");
    }

    public void kill() {
      if (process != null) {
        process.close();
      }
    }

    /** Sends a signal, such as STOP or CONT, to the node's Erlang VM. */
    public void signal(String signal) {
      script("signal", port, List.of(signal)).awaitSuccess();
    }

    /** Cuts the node off from the others until it restarts. Clients can still reach it. */
    public void cutOff() {
      ctl(
          "eval",
          "Peers = nodes(), [erlang:set_cookie(N, cut_off) || N <- Peers], [erlang:disconnect_node(N) || N <- Peers].");
    }

    public String ctl(String... arguments) {
      return script("ctl", port, List.of(arguments)).awaitSuccess();
    }

    public void raiseMemoryAlarm() {
      ctl("set_vm_memory_high_watermark", "absolute", "1");
    }

    public void clearMemoryAlarm() {
      ctl("set_vm_memory_high_watermark", "0.6");
    }
  }
}
