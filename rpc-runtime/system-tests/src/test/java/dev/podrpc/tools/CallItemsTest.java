package dev.podrpc.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.rig.Rig;
import java.io.ByteArrayInputStream;
import java.io.InputStream;
import java.io.PipedInputStream;
import java.io.PipedOutputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The options --items and --cbor of the command "call". */
class CallItemsTest {
  @SuppressWarnings("ArrayRecordComponent")
  record Frame(byte[] audio, ByteBuffer mask, float gain, long at) {}

  @RpcService(queue = "cli.items")
  interface Sink {
    String join(String glue, Stream<String> words);

    Stream<Frame> echo(Stream<Frame> frames);

    String first(Stream<String> words);

    String hex(byte[] bytes);
  }

  @RegisterExtension final Rig rig = new Rig();
  private final InputStream usual = System.in;
  private final List<String> joined = new CopyOnWriteArrayList<>();

  @BeforeEach
  void serve() {
    rig.serve(
        rig.runtime("sink", options -> options.hostId("a")),
        CallItemsTest_SinkServer.bind(
            new Sink() {
              @Override
              public String join(String glue, Stream<String> words) {
                joined.add(words.collect(Collectors.joining(glue)));
                return joined.get(0);
              }

              @Override
              public Stream<Frame> echo(Stream<Frame> frames) {
                return frames;
              }

              @Override
              public String first(Stream<String> words) {
                return words.findFirst().orElse("none");
              }

              @Override
              public String hex(byte[] bytes) {
                return HexFormat.of().formatHex(bytes);
              }
            }));
  }

  @AfterEach
  void restoreInput() {
    System.setIn(usual);
  }

  private String[] command(String arguments, Encoding encoding) {
    return "call cli.items POST /Sink/%s --uri %s%s"
        .formatted(arguments, rig.uri(), encoding == Encoding.CBOR ? " --cbor" : "")
        .split(" ");
  }

  private Cli run(String input, String arguments, Encoding encoding) {
    System.setIn(new ByteArrayInputStream(input.getBytes(UTF_8)));
    return Cli.run(command(arguments, encoding));
  }

  @ParameterizedTest
  @EnumSource
  void eachLineIsAnItemAndBytesAreBase64(Encoding encoding) {
    assertThat(
            run(
                "\uFEFF\"é\"\r\n\r\n \n\"a\\nb\"\n\"c\"",
                "join {\"glue\":\"+\"} --items",
                encoding))
        .isEqualTo(new Cli(0, "\"é+a\\nb+c\"\n", ""));
    assertThat(run("", "first --items", encoding)).isEqualTo(new Cli(0, "\"none\"\n", ""));
    assertThat(run("", "hex {\"bytes\":\"AP/+\"}", encoding))
        .isEqualTo(new Cli(0, "\"00fffe\"\n", ""));
  }

  @ParameterizedTest
  @EnumSource
  void resultsArePrintedWhileItemsAreStillBeingSent(Encoding encoding) throws Exception {
    String frame = "{\"audio\":\"AP/+\",\"mask\":\"AQ==\",\"gain\":0.1,\"at\":9007199254740993}\n";
    StringWriter out = new StringWriter();
    PrintWriter both = new PrintWriter(out, true);
    CompletableFuture<Integer> status;
    try (PipedOutputStream typed = new PipedOutputStream()) {
      System.setIn(new PipedInputStream(typed));
      status =
          CompletableFuture.supplyAsync(
              () -> Main.run(both, both, command("echo --items", encoding)));
      for (int count = 1; count <= 2; count++) {
        typed.write(frame.getBytes(UTF_8));
        typed.flush();
        String expected = frame.repeat(count);
        await().untilAsserted(() -> assertThat(out.toString()).isEqualTo(expected));
      }
      assertThat(status).isNotDone();
    }

    assertThat(status.get(10, TimeUnit.SECONDS)).isZero();
  }

  @Test
  void aResultEndsTheCommandThoughItsInputStaysOpen() throws Exception {
    try (PipedOutputStream typed = new PipedOutputStream()) {
      System.setIn(new PipedInputStream(typed));
      typed.write("\"a\"\n".getBytes(UTF_8));

      assertThat(Cli.run(command("first --items", Encoding.JSON)))
          .isEqualTo(new Cli(0, "\"a\"\n", ""));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          "a";;oops;"b" | join {"glue":""} --items | 2 | line 3 of standard input is not valid JSON
          "a" "b"       | join {"glue":""} --items | 2 | line 1 of standard input holds more than one value
          "a";{}        | join {"glue":""} --items | 1 | 400 BAD_ITEM
          {}            | join - --items           | 2 | --items takes standard input
          "a"           | join {"glue":""}         | 1 | add --items
          "a"           | hex {} --items           | 1 | leave out --items
          """)
  void aMistakeGetsOneLineAndTheHandlerNoWholeInput(
      String lines, String arguments, int status, String cause) {
    Cli result = run(lines.replace(';', '\n'), arguments, Encoding.JSON);

    assertThat(result.err()).hasLineCount(1).contains(cause);
    assertThat(result.status()).isEqualTo(status);
    assertThat(result.out()).isEmpty();
    assertThat(joined).isEmpty();
  }

  @Test
  void aLineThatNeverEndsIsRefused() {
    System.setIn(new ByteArrayInputStream(new byte[(16 << 20) + 1]));

    assertThat(Cli.run(command("first --items", Encoding.JSON)).err())
        .contains("line 1 of standard input is over");
  }
}
