package dev.podrpc.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.RpcContext;
import dev.podrpc.rig.Rig;
import dev.podrpc.system.Feed;
import dev.podrpc.system.FeedServer;
import dev.podrpc.system.FeedService;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BrokerCommandsTest {
  @RegisterExtension final Rig rig = new Rig();

  @BeforeEach
  void serve() {
    rig.serve(
        rig.runtime("feed", options -> options.hostId("a")),
        FeedServer.bind(
            new FeedService(
                name -> Stream.of(name, RpcContext.current().header("tenant").orElse("-")))));
  }

  private Cli run(String... arguments) {
    return Cli.run(
        Stream.concat(Stream.of(arguments), Stream.of("--uri", rig.uri())).toArray(String[]::new));
  }

  @Test
  void podsAreListedWithTheirHealthAndRoutes() {
    assertThat(run("pods", Feed.QUEUE).out())
        .hasLineCount(1)
        .startsWith("a\thealthy\tfeed\t")
        .contains("GET /v1/own (per pod) (stream)");
  }

  @Test
  void aBodyComesFromAnArgumentAFileOrStandardInput(@TempDir Path folder) throws IOException {
    Path file =
        Files.writeString(folder.resolve("body.json"), "\uFEFF{\r\n\"text\": \"é\"\r\n}\r\n");
    InputStream usual = System.in;
    try (InputStream in = Files.newInputStream(file)) {
      System.setIn(in);
      assertThat(
              Stream.of("{\"text\":\"é\"}", "@" + file, "-")
                  .map(body -> run("call", Feed.QUEUE, "post", "/Feed/echo", body)))
          .containsOnly(new Cli(0, "\"é\"\n", ""));
    } finally {
      System.setIn(usual);
    }
  }

  @Test
  void aStreamIsPrintedOneItemToALine() {
    assertThat(run("call", Feed.QUEUE, "GET", "/v1/lines?name=a%0Ab", "-H", "Tenant: x=y"))
        .isEqualTo(new Cli(0, "\"a\\nb\"\n\"x=y\"\n", ""));
    assertThat(run("call", Feed.QUEUE, "GET", "/v1/ping", "--pod", "a").out())
        .contains("\"host_id\":\"a\"");
  }

  @ParameterizedTest
  @CsvSource({
    "GET /v1/numbers?count=-1, 1, 400 NEGATIVE",
    "GET /v1/ping --pod gone, 1, queue does not exist",
    "GET /v1/own, 1, needs --pod",
    "FETCH /x, 2, a verb and a path",
    "POST /x {, 2, not valid JSON",
    "POST /x @none.json, 2, cannot be read",
    "GET /x --timeout soon, 2, --timeout",
    "GET /x -H secret, 2, NAME=VALUE"
  })
  void aMistakeGetsOneLine(String arguments, int status, String cause) {
    Cli result = run(("call " + Feed.QUEUE + " " + arguments).split(" "));

    assertThat(result.status()).isEqualTo(status);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).hasLineCount(1).contains(cause).doesNotContain("secret");
  }
}
