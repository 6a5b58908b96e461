package dev.podrpc.tools;

import dev.podrpc.internal.client.BuiltInCalls;
import dev.podrpc.internal.client.Invocation;
import dev.podrpc.internal.wire.PodReport;
import dev.podrpc.internal.wire.Text;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
    name = "pods",
    description = "Lists the pods of a queue, with their health, routes, keys and pools.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class PodsCommand implements Runnable {
  @Spec CommandSpec spec;
  @Mixin BrokerOptions broker;

  @Parameters(paramLabel = "QUEUE", description = "The shared queue of a contract.")
  String queue;

  @Override
  public void run() {
    Invocation<List<PodReport>> search = BuiltInCalls.findPods(queue, broker.timeout());
    broker.withCaller(
        caller -> {
          List<PodReport> pods = caller.call(search);
          if (pods.isEmpty()) {
            spec.commandLine()
                .getErr()
                .println(
                    "podrpc: no pod of "
                        + Text.quote(queue)
                        + " answered. Go and 0.1.0 pods never do.");
          }
          pods.forEach(pod -> spec.commandLine().getOut().println(line(pod)));
        });
  }

  private static String line(PodReport pod) {
    return Stream.of(pod.hostId().isEmpty() ? "-" : pod.hostId(), pod.status(), pod.service())
            .map(Text::oneLine)
            .collect(Collectors.joining("\t", "", "\t"))
        + pod.routes().stream().map(Text::oneLine).collect(Collectors.joining(", "))
        + column("keys", pod.keyCount(), pod.keys())
        + column("pools", pod.pools().size(), pod.pools());
  }

  /** A key is any text, so each is quoted, and cannot pass for two keys or for another column. */
  private static String column(String label, int count, List<String> keys) {
    if (count == 0) {
      return "";
    }
    return keys.stream()
        .map(key -> '"' + Text.oneLine(key).replace("\\", "\\\\").replace("\"", "\\\"") + '"')
        .collect(
            Collectors.joining(
                ", ", "\t" + label + " (" + count + "): ", count > keys.size() ? ", ..." : ""));
  }
}
