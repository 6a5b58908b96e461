package dev.podrpc.tools;

import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.podrpc.annotation.Encoding;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.internal.json.Mappers;
import dev.podrpc.internal.wire.Credit;
import dev.podrpc.internal.wire.EnvelopeFormat;
import dev.podrpc.internal.wire.StreamPart;
import dev.podrpc.internal.wire.WireFormat;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Flow;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** How a document describes stream parameters, bytes and the encoding. */
class StreamSchemaTest {
  @SuppressWarnings("ArrayRecordComponent")
  record Frame(byte[] audio, ByteBuffer mask) {}

  interface Methods {
    @Rpc("POST /upload")
    long upload(String name, Stream<Frame> frames);

    @Rpc("POST /transcribe")
    Stream<String> transcribe(Flow.Publisher<Frame> frames);
  }

  @RpcService(queue = "speech")
  interface Text extends Methods {}

  @RpcService(queue = "speech", encoding = Encoding.CBOR)
  interface Binary extends Methods {}

  private static final JsonMapper MAPPER = Mappers.create(1 << 20, 500, builder -> {});
  private static final WireFormat WIRE = new EnvelopeFormat(MAPPER, 1 << 20);
  private static final StreamPart.Pod POD = new StreamPart.Pod("control", "resume", 1000);

  private final Document text = document(Text.class);
  private final Document binary = document(Binary.class);

  @Test
  void eachMessageOfACallMatchesOneOfItsChannel() {
    byte[] credit = part(StreamPart.ofCredit(POD, new Credit(8, 1000)));
    byte[] opening = part(StreamPart.ofItems(POD, 0, List.of(), false));
    byte[] result = WIRE.reply(200, json -> json.writeNumber(1));
    Frame frame = new Frame(new byte[] {1}, ByteBuffer.allocate(2));

    assertThat(matches("upload.replies", credit)).containsExactly("Text.upload.credit");
    assertThat(matches("upload.replies", opening)).containsExactly("Text.upload.progress");
    assertThat(matches("upload.replies", part(StreamPart.ofReply(POD, 0, result))))
        .containsExactly("Text.upload.progress");
    assertThat(matches("upload.replies", result)).containsExactly("Text.upload.reply");
    assertThat(matches("transcribe.replies", credit)).containsExactly("Text.transcribe.credit");
    assertThat(matches("transcribe.replies", opening)).containsExactly("Text.transcribe.reply");
    assertThat(matches("upload.input", itemPart(frame))).containsExactly("Text.upload.items");
    assertThat(matches("upload.input", itemPart("no frame"))).isEmpty();
  }

  @Test
  void everyMessageOfACborContractSaysSo() throws IOException {
    assertThat(messages(binary))
        .isNotEmpty()
        .allSatisfy(
            each ->
                assertThat(each.path("contentType").asString("")).isEqualTo("application/cbor"));
    assertThat(messages(text)).noneMatch(each -> each.has("contentType"));
    // CI gives this to the official parser.
    Files.writeString(
        Files.createDirectories(Path.of("target/schemas")).resolve("streams.json"),
        ContractSchema.of(Text.class, Binary.class).toJson());
  }

  @Test
  void aMoveToCborWaitsForThePodsAndTheMoveBackIsSafe() {
    assertThat(Compatibility.compare(text, binary))
        .hasSize(2)
        .allSatisfy(
            each -> assertThat(each.toString()).contains("CBOR", "0.3 or later on every pod"));
    assertThat(Compatibility.compare(binary, text)).isEmpty();
    assertThat(Compatibility.compare(binary, binary)).isEmpty();
  }

  private static Document document(Class<?> contract) {
    return new Document(MAPPER.readTree(ContractSchema.of(contract).toJson()), "");
  }

  private static List<JsonNode> messages(Document document) {
    return document
        .root()
        .get("channels")
        .valueStream()
        .flatMap(channel -> channel.get("messages").valueStream())
        .map(document::resolve)
        .toList();
  }

  private static byte[] itemPart(Object item) {
    return part(
        StreamPart.ofItems(null, 0, List.of(WIRE.item(json -> json.writePOJO(item))), true));
  }

  private static byte[] part(StreamPart part) {
    return WIRE.parts(part).get(0);
  }

  private List<String> matches(String channel, byte[] sent) {
    JsonNode messages = text.root().at("/channels/Text." + channel + "/messages");
    return messages.propertyNames().stream()
        .filter(
            name -> {
              ObjectNode schema =
                  (ObjectNode) text.resolve(messages.get(name)).get("payload").deepCopy();
              return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                  .getSchema(schema.set("components", text.root().get("components")))
                  .validate(MAPPER.readTree(sent))
                  .isEmpty();
            })
        .toList();
  }
}
