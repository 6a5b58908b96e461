package dev.podrpc.tools;

import dev.podrpc.internal.client.BuiltInCalls;
import dev.podrpc.internal.client.Invocation;
import dev.podrpc.internal.wire.PodReport;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;
import tools.jackson.databind.json.JsonMapper;

@Command(
    name = "top",
    description = "Shows the load and the latency of a queue's pods, and refreshes itself.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
final class TopCommand implements Runnable {
  private static final String CLEAR_SCREEN = "\033[H\033[2J";

  /** A search itself listens for half a second. */
  private static final Duration PAUSE = Duration.ofMillis(500);

  @Spec CommandSpec spec;
  @Mixin BrokerOptions broker;

  @Parameters(paramLabel = "QUEUE", description = "The shared queue of a contract.")
  String queue;

  @Option(names = "--count", paramLabel = "N", description = "Stops after so many refreshes.")
  long count = Long.MAX_VALUE;

  @Option(names = "--json", description = "Prints each refresh as one line of JSON, for scripts.")
  boolean json;

  @Override
  public void run() {
    if (count < 1) {
      throw new IllegalArgumentException("--count must be at least 1, not " + count);
    }
    Invocation<List<PodReport>> search = BuiltInCalls.findPods(queue, broker.timeout());
    PrintWriter out = spec.commandLine().getOut();
    PodTable table = new PodTable();
    broker.withCaller(
        caller -> {
          for (long left = count; left > 0 && !out.checkError(); left--) {
            print(table.update(caller.call(search)), out);
            LockSupport.parkNanos(left > 1 ? PAUSE.toNanos() : 0);
          }
        });
  }

  private void print(List<PodTable.Row> rows, PrintWriter out) {
    if (json) {
      out.println(
          JsonMapper.shared().writeValueAsString(rows.stream().map(TopCommand::fieldsOf).toList()));
    } else {
      out.println(
          (picocli.CommandLine.Help.Ansi.AUTO.enabled() ? CLEAR_SCREEN : "") + PodTable.heading());
      rows.forEach(row -> out.println(PodTable.line(row)));
    }
  }

  private static Map<String, Object> fieldsOf(PodTable.Row row) {
    Map<String, Object> fields = new LinkedHashMap<>();
    fields.put("host_id", row.report().hostId());
    fields.put("state", row.state());
    fields.put("slow", row.isSlow());
    PodReport.Load load = row.report().load();
    if (load != null && row.missed() == 0) {
      fields.put("sessions", row.report().keyCount());
      fields.put("load", load);
    }
    return fields;
  }
}
