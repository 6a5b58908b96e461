package dev.podrpc.tools;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.rig.Rig;
import dev.podrpc.testing.BrokerLink;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Finding the one pod of three that is slow or frozen. */
class TopTest {
  @RegisterExtension final Rig rig = new Rig();

  @RpcService(queue = "top.request")
  interface Work {
    @PerPod
    String work(@HostId String pod);
  }

  @Test
  void aSlowPodIsSingledOut() {
    serve("a", rig.uri(), 0);
    serve("b", rig.uri(), 200);
    serve("c", rig.uri(), 0);
    Work work = new TopTest_WorkClient(rig.runtime("caller"));
    for (int i = 0; i < 3; i++) {
      List.of("a", "b", "c").forEach(work::work);
    }

    Cli table = Cli.run("top", "top.request", "--uri", rig.uri(), "--count", "1");
    JsonNode json =
        JsonMapper.shared()
            .readTree(
                Cli.run("top", "top.request", "--uri", rig.uri(), "--count", "1", "--json").out());

    assertThat(table.out().lines())
        .hasSize(4)
        .filteredOn(line -> line.contains("<-"))
        .singleElement()
        .asString()
        .startsWith("b ")
        .endsWith("slow");
    assertThat(json.values())
        .map(pod -> pod.get("slow").asBoolean())
        .containsExactly(false, true, false);
    assertThat(json.at("/1/load/p50_us").asLong()).isGreaterThanOrEqualTo(200_000);
  }

  @Test
  void aPodThatFreezesStaysInTheTable() {
    BrokerLink link = rig.link();
    serve("a", rig.uri(), 0);
    serve("b", link.uri(), 0);
    serve("c", rig.uri(), 0);
    StringWriter out = new StringWriter();
    // The pod freezes once the first table is being printed.

    PrintWriter stalling =
        new PrintWriter(out) {
          @Override
          public void println(String line) {
            super.println(line);
            link.stall();
          }
        };
    int status =
        Main.run(
            stalling,
            new PrintWriter(new StringWriter()),
            "top",
            "top.request",
            "--uri",
            rig.uri(),
            "--count",
            "2");
    link.restore();

    assertThat(status).isZero();
    assertThat(out.toString().lines())
        .hasSize(8)
        .filteredOn(line -> line.contains("<-"))
        .singleElement()
        .asString()
        .matches("b +silent .*does not answer");
  }

  private void serve(String hostId, String uri, int millis) {
    rig.serve(
        rig.runtime("top", options -> options.hostId(hostId).uri(uri)),
        TopTest_WorkServer.bind(
            pod ->
                new CompletableFuture<String>()
                    .completeOnTimeout(pod, millis, MILLISECONDS)
                    .join()));
  }
}
