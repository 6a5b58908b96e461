package dev.podrpc.tools;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.annotation.Body;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.PoolKey;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.annotation.SessionKey;
import dev.podrpc.internal.contract.KeyNames;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

class KeySchemaTest {
  @RpcService(queue = "hotel", podQueue = "hotel-pod.{host}")
  interface Hotel {
    @PerPod
    @Rpc("POST /rooms/new")
    void open(String guest, @SessionKey(create = true) String roomName);

    @PerPod
    @Rpc("GET /rooms/{room}")
    String look(@SessionKey UUID room);

    @Rpc("GET /menu?kitchen")
    String menu(@PoolKey String kitchen);

    void cook(@Body @PoolKey(orAnyPod = true) String dish);

    @Rpc("POST /rooms/{number}")
    void clean(int number);
  }

  private static final String TEXT = ContractSchema.of(Hotel.class).toJson();
  private static final JsonNode DOCUMENT = JsonMapper.shared().readTree(TEXT);

  @Test
  void anOperationSaysWhichValueRoutesIt() {
    assertThat(key("open"))
        .isEqualTo("{kind:session,create:true,queue:hotel,in:field,name:room_name}");
    assertThat(key("look")).isEqualTo("{kind:session,create:false,queue:hotel,in:path,name:room}");
    assertThat(key("menu"))
        .isEqualTo("{kind:pool,orAnyPod:false,queue:hotel,in:query,name:kitchen}");
    assertThat(key("cook")).isEqualTo("{kind:pool,orAnyPod:true,queue:hotel,in:body}");
    assertThat(key("clean")).isEmpty();
  }

  @Test
  void aRequestIsOnTheChannelOfEachQueueThatCallersSendItTo() throws IOException {
    assertThat(messages("Hotel").propertyNames())
        .containsExactly("Hotel.clean", "Hotel.cook", "Hotel.open");
    assertThat(messages("Hotel.pod").propertyNames()).containsExactly("Hotel.look", "Hotel.open");
    assertThat(messages("Hotel.pool").propertyNames()).containsExactly("Hotel.cook", "Hotel.menu");
    assertThat(DOCUMENT.at("/channels/Hotel.pool/address").asString().replace("{key}", "a"))
        .isEqualTo(KeyNames.pool("hotel", "a"));
    // CI gives this to the official parser.
    Files.writeString(
        Files.createDirectories(Path.of("target/schemas")).resolve("keys.json"), TEXT);
  }

  @Test
  void aCreatingMethodsUriIsNotThatOfASharedMethod() {
    assertThat(messages("Hotel").at("/Hotel.clean/payload/properties/uri/not").toString())
        .contains("^/rooms/new");
  }

  @Test
  void sessionsDependOnTheSharedQueueEvenIfThePodsQueuesDoNot() {
    JsonNode moved = JsonMapper.shared().readTree(TEXT.replace("\"hotel\"", "\"inn\""));

    assertThat(Compatibility.compare(new Document(DOCUMENT, "old"), new Document(moved, "new")))
        .map(BreakingChange::toString)
        .filteredOn(change -> change.startsWith("Hotel.look"))
        .singleElement()
        .asString()
        .contains("its keys belong to changed from hotel to inn");
  }

  private static JsonNode messages(String channel) {
    return DOCUMENT.at("/channels/" + channel + "/messages");
  }

  private static String key(String method) {
    return DOCUMENT
        .at("/operations/Hotel." + method + "/x-podrpc/key")
        .toString()
        .replace("\"", "");
  }
}
