package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.rabbitmq.client.Delivery;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.RpcTimeoutException;
import dev.podrpc.annotation.Encoding;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.rig.Peer;
import dev.podrpc.rig.Release;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import tools.jackson.databind.JsonNode;
import tools.jackson.dataformat.cbor.CBORMapper;

class CborCallsTest extends LabTest {
  private static final String FILES = "files.request";

  /** A part of {@link Lab}, for callers that have changed to CBOR. */
  @RpcService(queue = Lab.QUEUE, encoding = Encoding.CBOR)
  interface CborLab {
    @Rpc("GET /v1/echo-later?text")
    CompletableFuture<String> echoLater(String text);

    @Rpc("POST /v1/work")
    String work(String text);
  }

  @RpcService(queue = FILES, encoding = Encoding.CBOR)
  interface Files {
    byte[] echo(byte[] file);

    /** The stream fails if it comes to an empty chunk. */
    Stream<byte[]> chunks(List<Integer> sizes);
  }

  @SuppressWarnings("ArrayRecordComponent")
  record Quota(byte[] key, float share) {}

  private static byte[] bytes(int size) {
    byte[] bytes = new byte[size];
    new Random(size).nextBytes(bytes);
    return bytes;
  }

  private Files files() {
    rig.serve(
        rig.runtime("files"),
        CborCallsTest_FilesServer.bind(
            new Files() {
              @Override
              public byte[] echo(byte[] file) {
                return file;
              }

              @Override
              public Stream<byte[]> chunks(List<Integer> sizes) {
                return sizes.stream()
                    .map(
                        size -> {
                          if (size == 0) {
                            throw new RpcStatusException(409, "EMPTY", "No.");
                          }
                          return bytes(size);
                        });
              }
            }));
    return new CborCallsTest_FilesClient(caller()).withTimeout(LONG);
  }

  private CborCallsTest_CborLabClient lab() {
    return new CborCallsTest_CborLabClient(caller()).withTimeout(LONG);
  }

  @Test
  void aFileOf13MibGoesAndComesInOneCall() {
    byte[] file = bytes(13 << 20);

    assertThat(Arrays.mismatch(files().echo(file), file)).isEqualTo(-1);
  }

  @Test
  void aFileOverTheLimitIsRefusedBeforeItIsSent() {
    assertThatThrownBy(() -> files().echo(new byte[16 << 20]))
        .isInstanceOf(IllegalArgumentException.class)
        .hasMessageContaining("maxMessageBytes");
  }

  @Test
  void aStreamArrivesWholeOrEndsWithItsError() {
    Files files = files();
    List<Integer> sizes =
        IntStream.range(1, 1000).map(i -> i % 100 == 0 ? i * 300 : i).boxed().toList();

    try (Stream<byte[]> chunks = files.chunks(sizes)) {
      assertThat(chunks.map(Arrays::hashCode).toList())
          .isEqualTo(sizes.stream().map(size -> Arrays.hashCode(bytes(size))).toList());
    }
    assertThatThrownBy(() -> files.chunks(List.of(1, 2, 0)).toList())
        .isInstanceOf(RpcStatusException.class)
        .hasMessageContaining("409 EMPTY");
  }

  @Test
  void anErrorHasTheSameDetailsAndTheSameJsonText() {
    pod(
        "a",
        text -> {
          throw new RpcStatusException(
              400,
              "INVALID_ARGUMENT",
              "QUOTA",
              text,
              List.of(new Quota(new byte[] {1, 2, 3}, 0.1f)));
        });

    RpcStatusException cbor = catchThrowableOfType(RpcStatusException.class, () -> lab().work("é"));
    RpcStatusException json =
        catchThrowableOfType(RpcStatusException.class, () -> client().withTimeout(LONG).work("é"));

    assertThat(cbor.statusMessage()).isEqualTo("é");
    assertThat(cbor.data()).isEqualTo(json.data());
    assertThat(cbor.details()).containsExactly(Map.of("key", "AQID", "share", 0.1));
    assertThat(cbor.details(Quota.class).get(0).key()).containsExactly(1, 2, 3);
  }

  @Test
  void aRequestHoldsRawBytes() {
    Peer.Requests requests = rig.peer().listen(FILES);
    Files files = new CborCallsTest_FilesClient(caller()).withTimeout(LONG);

    CompletableFuture<byte[]> call = inBackground(() -> files.echo(bytes(1000)));
    Delivery request = requests.next();

    assertThat(call).isNotDone();
    assertThat(request.getProperties().getContentType()).isEqualTo("application/cbor");
    assertThat(request.getBody()).containsSequence(bytes(1000));
  }

  @Test
  void aPodRepliesInTheEncodingOfTheRequest() {
    pod("a");
    Peer peer = rig.peer();
    byte[] request =
        CBORMapper.shared()
            .writeValueAsBytes(
                Map.of("uri", "/v1/work", "method", "POST", "data", Map.of("text", "x")));

    Delivery good = peer.send(Lab.QUEUE, request, Map.of()).next();
    Delivery cut = peer.send(Lab.QUEUE, Arrays.copyOf(request, 20), Map.of()).next();
    Delivery json = peer.send(Lab.QUEUE, work("y"), Map.of()).next();

    assertThat(good.getProperties().getContentType()).isEqualTo("application/cbor");
    assertThat(cbor(good).get("data").asString()).isEqualTo("x");
    assertThat(cbor(cut).at("/data/message").asString()).contains("not valid CBOR");
    assertThat(Peer.json(json).get("data").asString()).isEqualTo("y");
  }

  @Test
  void callsInBothEncodingsArePackedOnOneQueue() throws IOException {
    pod("a", text -> text, options -> options.queuePrefix("behind."));
    PackCounter packs = new PackCounter(rig.peer(), Lab.QUEUE, "behind." + Lab.QUEUE);
    RpcRuntime caller = caller();
    Function<String, CompletableFuture<String>> cbor =
        new CborCallsTest_CborLabClient(caller).withTimeout(LONG)::echoLater;
    Function<String, CompletableFuture<String>> json =
        new LabClient(caller).withTimeout(LONG)::echoLater;

    // Only CBOR calls are made at first, so the packs that are counted are in CBOR.
    eventually()
        .until(
            () -> {
              checkBurst(i -> cbor);
              return packs.ofRequests() > 0 && packs.ofReplies() > 0;
            });
    for (int burst = 0; burst < 3; burst++) {
      checkBurst(i -> i % 2 == 0 ? cbor : json);
    }

    assertThat(packs.refused()).isZero();
  }

  private static void checkBurst(IntFunction<Function<String, CompletableFuture<String>>> method) {
    assertThat(many(200, i -> method.apply(i).apply("" + i)))
        .map(CompletableFuture::join)
        .isEqualTo(many(200, String::valueOf));
  }

  @Test
  @EnabledIf(ON_RABBITMQ)
  void aDelayedRequestRuns() {
    Pod pod = pod("a");

    lab().after(SHORT).work("é later");

    eventually().untilAsserted(() -> assertThat(pod.runs()).containsExactly("é later"));
  }

  @Test
  @EnabledIfSystemProperty(named = Release.FOLDER, matches = ".+")
  void aPodOfTheLastReleaseGivesAClearError() throws IOException {
    rig.own(Release.V0_2_0.run("release.Pod", rig.uri())).awaitOutput("Serving");
    rig.deleteLater(List.of(Lab.QUEUE));

    assertThatThrownBy(() -> lab().work("x"))
        .isInstanceOf(RpcStatusException.class)
        .hasMessageContainingAll("400", "the pod cannot read CBOR");
  }

  @Test
  void theTimeoutFromAPodThatNeverAnswersNamesCbor() {
    rig.peer().listen(Lab.QUEUE);

    assertThatThrownBy(() -> lab().withTimeout(Duration.ofSeconds(2)).work("x"))
        .isInstanceOf(RpcTimeoutException.class)
        .hasMessageContaining("a pod that cannot read CBOR may not answer");
  }

  private static JsonNode cbor(Delivery message) {
    return CBORMapper.shared().readTree(message.getBody());
  }
}
