package dev.podrpc.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.annotation.Encoding;
import dev.podrpc.conformance.Library.Book;
import dev.podrpc.rig.Child;
import dev.podrpc.rig.Rig;
import dev.podrpc.system.FeedServer;
import dev.podrpc.system.FeedService;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIf;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import tools.jackson.databind.JsonNode;

/**
 * Talks to a peer in Python. The property {@code podrpc.python} names a Python that has pika and
 * cbor2.
 */
@EnabledIf("canRun")
class PythonPeerTest {
  private static final int CHUNKS = 600;
  private static final int CHUNK_BYTES = 640;
  private static final UUID KIOSK = new UUID(5, 6);
  static final String PYTHON = System.getProperty("podrpc.python", "/usr/bin/python3");

  @RegisterExtension final Rig rig = new Rig();
  @TempDir Path folder;

  static boolean canRun() throws InterruptedException {
    try {
      return Rig.isRabbitMq()
          && new ProcessBuilder(PYTHON, "-c", "import cbor2, pika").start().waitFor() == 0;
    } catch (IOException noPython) {
      return false;
    }
  }

  @ParameterizedTest
  @EnumSource
  void pythonCallsAJavaServer(Encoding encoding) {
    RpcRuntime runtime = rig.runtime("library");
    rig.serve(runtime, Library_BooksServer.bind(new Shelf()));

    Child peer =
        start(
            "call",
            "library.books",
            encoding.name(),
            request(
                "PUT",
                "/v1/books/a%2Fb+c",
                "{'isbn':'a/b+c','title':'Gr\\u00f6\\u00dfe','tags':null,'new':1}"),
            request("GET", "/v1/books/a%2Fb%2Bc", "null"),
            request("GET", "/v1/books/count", "null"),
            request("GET", "/v1/books?", "null"),
            request("PUT", "/v1/books/1", "{'page_count':1.5}"),
            request("GET", "/v1/nowhere", "null"));
    List<JsonNode> replies = peer.awaitSuccess().lines().map(Json.MAPPER::readTree).toList();

    assertThat(replies)
        .map(reply -> reply.get("status_code").asInt())
        .containsExactly(200, 200, 200, 400, 400, 404);
    assertThat(replies.get(1).get("data"))
        .isEqualTo(Json.of("{'isbn':'a/b+c','title':'Größe','page_count':0,'tags':[]}"));
    assertThat(replies.get(2).get("data")).isEqualTo(Json.of("{'count':1}"));
    Json.assertHolds(
        replies.get(3),
        Json.of(
            "{'data_type':'voipbin_error','data':{'status':'INVALID_ARGUMENT','reason':'NO_PAGE','domain':'library'}}"),
        "reply");
    assertThat(replies.get(4).at("/data/message").asString()).contains("page_count");
  }

  @Test
  void pythonServesAJavaClient() {
    rig.peer().declare("library.books"); // So that the rig deletes it afterwards.
    start("serve", "library.books", KIOSK.toString()).awaitOutput("ready");
    RpcRuntime runtime = rig.runtime("caller");
    Library.Books books = new Library_BooksClient(runtime);
    Library_KioskClient kiosks = new Library_KioskClient(runtime);
    Book book = new Book("größe/1 +", "", 0, List.of("sea & sky"));

    assertThat(books.put(book.isbn(), book).join()).isEqualTo(book);
    assertThat(books.find(book.isbn())).contains(book);
    assertThat(books.count()).isEqualTo(1);
    assertThat(books.search(null, book.tags(), 5)).containsExactly(book);
    assertThat(books.search(null, List.of("land"), 5)).isEmpty();
    assertThatThrownBy(() -> books.find("2"))
        .isInstanceOfSatisfying(
            RpcStatusException.class, thrown -> assertThat(thrown.reason()).isEqualTo("NO_BOOK"));
    kiosks.withTimeout(Duration.ofSeconds(10)).ping(KIOSK);
    assertThat(kiosks.show(KIOSK, "hello")).isEqualTo(KIOSK + " shows hello");
  }

  @Test
  void pythonReadsAStream() {
    rig.serve(
        rig.runtime("feed", builder -> builder.hostId("a")),
        FeedServer.bind(new FeedService(Stream::of)));

    Child peer =
        start("stream", "feed.request", "JSON", request("GET", "/v1/numbers?count=100", "null"));

    assertThat(peer.awaitSuccess().lines().map(Integer::valueOf))
        .isEqualTo(IntStream.range(0, 100).boxed().toList());
  }

  @ParameterizedTest
  @EnumSource
  void pythonSendsAStreamWhileItReadsOne(Encoding encoding) throws IOException {
    byte[] file = serveChunks();

    String heads = send(encoding, "/v1/heads?length=3", file);

    assertThat(heads.lines())
        .isEqualTo(
            IntStream.range(0, CHUNKS)
                .mapToObj(i -> HexFormat.of().formatHex(file, i * CHUNK_BYTES, i * CHUNK_BYTES + 3))
                .toList());
  }

  @ParameterizedTest
  @EnumSource
  void pythonUploadsAStreamForOneResult(Encoding encoding) throws IOException {
    byte[] file = serveChunks();

    String joined = send(encoding, "/v1/join", file);

    assertThat(HexFormat.of().parseHex(joined.strip())).isEqualTo(file);
  }

  /** Returns a file that needs more credit than a pod gives at first, in items and in bytes. */
  private byte[] serveChunks() {
    rig.serve(rig.runtime("chunks"), ChunksServer.bind(new ChunkService()));
    byte[] file = new byte[CHUNKS * CHUNK_BYTES];
    new Random(1).nextBytes(file);
    return file;
  }

  private String send(Encoding encoding, String uri, byte[] file) throws IOException {
    return start(
            "send",
            Chunks.QUEUE,
            encoding.name(),
            request("POST", uri, "null"),
            Files.write(folder.resolve("input"), file).toString(),
            String.valueOf(CHUNK_BYTES))
        .awaitSuccess();
  }

  private Child start(String... arguments) {
    List<String> command = new ArrayList<>(List.of(PYTHON, "src/test/python/peer.py", rig.uri()));
    command.addAll(List.of(arguments));
    return rig.own(new Child(command, Map.of(), folder.resolve("peer.log")));
  }

  private static String request(String verb, String uri, String data) {
    return "{'uri':'%s','method':'%s','publisher':'python','data_type':'application/json','data':%s}"
        .formatted(uri, verb, data)
        .replace('\'', '"');
  }

  private static final class ChunkService implements Chunks {
    @Override
    public Stream<byte[]> heads(int length, Stream<byte[]> chunks) {
      return chunks.map(chunk -> Arrays.copyOf(chunk, length));
    }

    @Override
    public byte[] join(Stream<byte[]> chunks) {
      ByteArrayOutputStream joined = new ByteArrayOutputStream();
      chunks.forEach(joined::writeBytes);
      return joined.toByteArray();
    }
  }
}
