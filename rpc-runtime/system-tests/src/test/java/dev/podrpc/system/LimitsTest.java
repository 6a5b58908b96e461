package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.RpcProtocolException;
import dev.podrpc.RpcRequest;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.rig.Child;
import dev.podrpc.rig.Peer;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LimitsTest extends LabTest {
  private static final int LIMIT = 16 << 20;

  @Test
  void pastALimitOnlyThatCallFailsEvenUnderASmallHeap(@TempDir Path directory) {
    rig.peer().declare(Lab.QUEUE);

    String output =
        rig.own(
                Child.java(
                    SmallHeap.class,
                    "128m",
                    Map.of("AMQP_URI", rig.uri()),
                    directory.resolve("log")))
            .awaitSuccess();

    assertThat(output.lines().filter(line -> line.startsWith("= ")))
        .satisfiesExactly(
            line ->
                assertThat(line)
                    .contains(
                        "IllegalArgumentException",
                        "over the limit of 16777216 bytes",
                        "nothing was sent"),
            line ->
                assertThat(line)
                    .contains("500 REPLY_NOT_SENDABLE", "over the limit of 16777216 bytes"),
            line -> assertThat(line).contains("400 LONG").hasSizeLessThan(2200),
            line -> assertThat(line).contains("IllegalArgumentException", "nesting depth", "500"),
            line -> assertThat(line).isEqualTo("= " + (LIMIT - 1000)),
            line -> assertThat(line).isEqualTo("= 4"));
    assertThat(output).doesNotContain("No connection", "OutOfMemoryError");
  }

  @Test
  void aPeersRequestOverTheLimitsIsRefusedByItself() {
    pod("a", text -> text, options -> options.maxMessageBytes(10_000));
    Peer go = rig.peer();
    String request =
        "{\"uri\":\"/v1/work\",\"method\":\"POST\",\"data\":{\"text\":\"x\",\"extra\":%s}}";

    assertThat(
            go.call(Lab.QUEUE, request.formatted(" ".repeat(10_000) + 1))
                .at("/data/message")
                .asString())
        .contains("over the limit of 10000 bytes");
    assertThat(
            go.call(Lab.QUEUE, request.formatted("[".repeat(499) + "]".repeat(499)))
                .at("/data/message")
                .asString())
        .contains("nesting depth (501)");
    assertThat(
            go.call(Lab.QUEUE, request.formatted("[".repeat(498) + "]".repeat(498)))
                .get("data")
                .asString())
        .isEqualTo("x");
  }

  @Test
  void aPeersReplyOverTheLimitFailsThatCallAlone() {
    pod("a", text -> text.repeat(5000));
    LabClient lab = new LabClient(caller(options -> options.maxMessageBytes(10_000)));

    assertThatThrownBy(() -> lab.work("big"))
        .isInstanceOf(RpcProtocolException.class)
        .hasMessageContaining("over the limit");
    assertThat(lab.work("s")).hasSize(5000);
  }

  /** Both sides of calls at the default limits, in one small JVM. */
  static final class SmallHeap {
    private SmallHeap() {}

    public static void main(String[] arguments) {
      try (RpcRuntime runtime =
          RpcRuntime.builder("small").uri(System.getenv("AMQP_URI")).hostId("a").build()) {
        runtime.serve(LabServer.bind(new LabService(SmallHeap::answer)));
        LabClient lab = new LabClient(runtime).withTimeout(LONG);
        print(() -> lab.work("x".repeat(3 * LIMIT)).length());
        print(() -> lab.work("too large").length());
        print(() -> lab.work("long error").length());
        print(
            () ->
                runtime.sendRequest(
                    RpcRequest.of(Lab.QUEUE, "POST", "/v1/work")
                        .withJson("[".repeat(600) + "]".repeat(600))));
        print(() -> lab.work("just fits").length());
        print(() -> lab.work("good").length());
      }
    }

    private static String answer(String text) {
      return switch (text) {
        case "too large" -> "x".repeat(LIMIT);
        case "just fits" -> "x".repeat(LIMIT - 1000);
        case "long error" -> throw new RpcStatusException(400, "LONG", "x".repeat(1 << 20));
        default -> text;
      };
    }

    private static void print(Supplier<Object> call) {
      try {
        System.out.println("= " + call.get());
      } catch (RuntimeException e) {
        System.out.println("= " + e);
      }
    }
  }
}
