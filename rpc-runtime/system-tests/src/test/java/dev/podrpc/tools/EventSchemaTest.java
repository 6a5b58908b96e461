package dev.podrpc.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.Event;
import dev.podrpc.annotation.RpcEvents;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.internal.contract.MethodCodec;
import dev.podrpc.internal.contract.MethodDescriptor;
import dev.podrpc.internal.json.Mappers;
import dev.podrpc.internal.wire.EnvelopeFormat;
import jakarta.validation.constraints.Min;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

@SuppressWarnings("SameNameButDifferent") // They are versions of one class.
class EventSchemaTest {
  record Call(String id) {}

  interface First {
    @RpcEvents(exchange = "calls")
    interface Calls {
      @Event("call_hangup")
      void hungUp(@Body Call call);

      void held(String callId, int seconds);
    }
  }

  interface Safe {
    record Call(String id, String cause) {}

    @RpcEvents(exchange = "calls")
    interface Renamed {
      CompletableFuture<Void> callHangup(@Body Call call);

      @Event("held")
      void paused(int seconds, String callId, boolean music);

      void added();
    }
  }

  interface OtherData {
    record Call(int id) {}

    @RpcEvents(exchange = "calls")
    interface Calls {
      @Event("call_hangup")
      void hungUp(@Body Call call);

      void held(String id, @Min(1) int seconds);
    }
  }

  interface OtherTypes {
    @RpcEvents(exchange = "calls")
    interface Calls {
      void hungUp(@Body Call call);

      void paused(String callId, int seconds);
    }
  }

  interface OtherExchange {
    @RpcEvents(exchange = "phones")
    interface Calls {
      @Event("call_hangup")
      void hungUp(@Body Call call);

      void held(String callId, int seconds);
    }
  }

  interface Served {
    @RpcService(queue = "calls")
    interface Calls {
      void hungUp(@Body Call call);

      void held(String callId, int seconds);
    }
  }

  private static final JsonMapper MAPPER = Mappers.create(1 << 20, 500, builder -> {});
  private static final JsonNode DOCUMENT = document(First.Calls.class).root();

  @Test
  void anEventIsSentToItsExchangeAndHasNoReply() {
    JsonNode operation = DOCUMENT.at("/operations/Calls.hungUp");

    assertThat(operation.path("action").asString()).isEqualTo("send");
    assertThat(operation.has("reply")).isFalse();
    assertThat(operation.path("x-podrpc").toString())
        .isEqualTo("{\"exchange\":\"calls\",\"event\":\"call_hangup\"}");
    assertThat(DOCUMENT.at("/channels/Calls/bindings/amqp/exchange/name").asString())
        .isEqualTo("calls");
  }

  @Test
  void whatTheRuntimeWritesFitsOnlyItsOwnMessage() {
    MethodDescriptor held =
        Contracts.describe(First.Calls.class).methods().stream()
            .filter(method -> method.eventType().equals("held"))
            .findFirst()
            .orElseThrow();
    byte[] sent =
        new EnvelopeFormat(MAPPER, 1 << 20)
            .event("held", "test", new MethodCodec(MAPPER, held).data(new Object[] {"a", 5}));

    assertThat(fitting(new String(sent, UTF_8))).containsExactly("Calls.held");
    assertThat(fitting("{\"type\":\"held\",\"data\":{\"seconds\":\"5\"}}")).isEmpty();
  }

  @Test
  void voipbinsEventFitsOnlyItsOwnMessage() {
    assertThat(
            fitting(
                """
                {"type":"call_hangup","publisher":"call-manager","data_type":"application/json","data":{"id":"a"}}
                """))
        .containsExactly("Calls.hungUp");
  }

  @Test
  void callsAndEventsShareADocument() throws IOException {
    String text = ContractSchema.of(First.Calls.class, Served.Calls.class).toJson();
    Document both = new Document(MAPPER.readTree(text), "both");

    assertThat(both.operations()).hasSize(4);
    assertThat(Compatibility.compare(document(First.Calls.class), both)).isEmpty();
    assertThat(Compatibility.compare(document(Served.Calls.class), both)).isEmpty();
    // CI gives this to the official parser.
    Files.writeString(
        Files.createDirectories(Path.of("target/schemas")).resolve("events.json"), text);
  }

  @Test
  void javaNamesCanChangeAndEventsAndFieldsCanBeAdded() {
    assertThat(changes(First.Calls.class, Safe.Renamed.class)).isEmpty();
  }

  @Test
  void dataFollowsTheRulesOfARequest() {
    assertThat(changes(First.Calls.class, OtherData.Calls.class))
        .satisfiesExactly(
            change ->
                assertThat(change).startsWith("Calls.held, event.call_id: the field was removed"),
            change ->
                assertThat(change)
                    .startsWith("Calls.held, event.seconds: the constraint @Min")
                    .contains("subscribers may refuse the events of old publishers"),
            change -> assertThat(change).startsWith("Calls.hungUp, event.id: the type changed"));
  }

  @Test
  void aChangedTypeBreaksSubscribers() {
    assertThat(changes(First.Calls.class, OtherTypes.Calls.class))
        .satisfiesExactly(
            change ->
                assertThat(change).contains("the event held was removed or renamed", "@Event"),
            change -> assertThat(change).contains("type changed from call_hangup to hung_up"));
  }

  @Test
  void aCallIsNoEventThoughItsQueueHasTheExchangesName() {
    assertThat(changes(First.Calls.class, Served.Calls.class))
        .hasSize(2)
        .allMatch(change -> change.contains("between a call and an event"));
    assertThat(changes(Served.Calls.class, First.Calls.class))
        .hasSize(2)
        .allMatch(change -> change.contains("between a call and an event"));
  }

  @Test
  void aChangedExchangeFailsTheBuild(@TempDir Path folder) {
    Path file = folder.resolve("events.yaml");
    DocumentFiles.write(file, ContractSchema.of(First.Calls.class).toJson());

    ContractSchema.of(First.Calls.class).assertCompatibleWith(file);
    assertThatThrownBy(
            () -> ContractSchema.of(OtherExchange.Calls.class).assertCompatibleWith(file))
        .isInstanceOf(AssertionError.class)
        .hasMessageContaining("Calls.held: the exchange changed from calls to phones");
  }

  /** The names of the messages whose schemas an event fits. */
  private static List<String> fitting(String event) {
    JsonNode messages = DOCUMENT.at("/channels/Calls/messages");
    return messages.propertyNames().stream()
        .filter(
            name -> {
              ObjectNode schema = (ObjectNode) messages.path(name).path("payload").deepCopy();
              schema.set("components", DOCUMENT.path("components"));
              return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                  .getSchema(schema)
                  .validate(MAPPER.readTree(event))
                  .isEmpty();
            })
        .toList();
  }

  private static List<String> changes(Class<?> before, Class<?> after) {
    return Compatibility.compare(document(before), document(after)).stream()
        .map(BreakingChange::toString)
        .toList();
  }

  private static Document document(Class<?> contract) {
    return new Document(MAPPER.readTree(ContractSchema.of(contract).toJson()), contract.getName());
  }
}
