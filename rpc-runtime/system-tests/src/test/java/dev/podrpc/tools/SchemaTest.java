package dev.podrpc.tools;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.internal.contract.MethodCodec;
import dev.podrpc.internal.contract.MethodDescriptor;
import dev.podrpc.internal.json.Mappers;
import dev.podrpc.internal.wire.EnvelopeFormat;
import dev.podrpc.internal.wire.ErrorBody;
import dev.podrpc.internal.wire.ValueCodec;
import dev.podrpc.internal.wire.WireFormat;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class SchemaTest {
  private static final Class<?>[] CONTRACTS =
      Stream.concat(
              Stream.of(Odd.class),
              Stream.of("CallServices", "BusinessServices", "Library")
                  .flatMap(
                      holder ->
                          Stream.of(
                              Contracts.load(
                                      "dev.podrpc.conformance." + holder,
                                      Odd.class.getClassLoader())
                                  .getDeclaredClasses())))
          .filter(type -> type.isAnnotationPresent(RpcService.class))
          .toArray(Class<?>[]::new);
  private static final JsonMapper MAPPER = Mappers.create(1 << 20, 500, builder -> {});
  private static final WireFormat ENVELOPES = new EnvelopeFormat(MAPPER, 1 << 20);
  private static final Map<String, com.networknt.schema.Schema> VALIDATORS = new HashMap<>();

  @Property(tries = 20, seed = "1")
  void requestsAndRepliesFitTheirSchemas(@ForAll long seed) {
    Samples samples = new Samples(seed, true);
    for (Class<?> contract : CONTRACTS) {
      for (MethodDescriptor method : Contracts.describe(contract).methods()) {
        MethodCodec codec = new MethodCodec(MAPPER, method);
        Object[] arguments =
            method.params().stream()
                .map(param -> samples.of(ValueCodec.of(MAPPER, param.type()).type()))
                .toArray();
        byte[] request =
            ENVELOPES.request(
                method.route().verb(), codec.uri(arguments), "test", "id", codec.data(arguments));
        byte[] reply =
            ENVELOPES.reply(
                200, codec.resultData(samples.of(ValueCodec.of(MAPPER, method.result()).type())));

        assertThat(faults(contract, method, "/messages/0", request))
            .as(new String(request, UTF_8))
            .isEmpty();
        assertThat(faults(contract, method, "/reply/messages/0", reply))
            .as(new String(reply, UTF_8))
            .isEmpty();
        assertThat(
                faults(
                    contract,
                    method,
                    "/reply/messages/1",
                    ENVELOPES.error(404, ErrorBody.of(404, "NO", "No."))))
            .isEmpty();
      }
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'sizes':['1']}",
        "{'colours':['BLUE']}",
        "{'home_number':null}",
        "{'id':1}",
        "{'photo':[1]}",
        "{'payments':{'RED':[{'kind':'cheque'}]}}",
        "{'payments':{'RED':[{'kind':'cash','cents':'1'}]}}",
        "{'tree':{'children':[{'name':{}}]}}"
      })
  void dataOfAnotherShapeDoesNotFit(String data) {
    byte[] reply = ("{'status_code':200,'data':" + data + "}").replace('\'', '"').getBytes(UTF_8);

    assertThat(
            faults(
                Odd.class,
                Contracts.describe(Odd.class).methods().get(0),
                "/reply/messages/0",
                reply))
        .isNotEmpty();
  }

  @Test
  void theDocumentDoesNotDependOnTheOrderOfTheContracts() throws IOException {
    List<Class<?>> reversed = new ArrayList<>(List.of(CONTRACTS));
    Collections.reverse(reversed);
    String document = ContractSchema.of(CONTRACTS).toJson();

    assertThat(ContractSchema.of(reversed.toArray(Class<?>[]::new)).toJson()).isEqualTo(document);
    // CI gives this to the official parser.
    Files.writeString(
        Files.createDirectories(Path.of("target/schemas")).resolve("tests.json"), document);
  }

  @Test
  void theUsersMapperSettingsShapeTheSchemas() {
    assertThat(
            ContractSchema.of(Odd.class)
                .withJson(json -> json.propertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE))
                .toJson())
        .contains("\"due-date\"")
        .doesNotContain("due_date");
  }

  private static List<?> faults(
      Class<?> contract, MethodDescriptor method, String message, byte[] sent) {
    return VALIDATORS
        .computeIfAbsent(
            contract + method.route().toString() + method.perPod() + message,
            key -> {
              Document document =
                  new Document(MAPPER.readTree(ContractSchema.of(contract).toJson()), "");
              String id =
                  document.operations().stream()
                      .filter(
                          each ->
                              each.route().equals(method.route().toString())
                                  && each.id().startsWith(method.name().full()))
                      .findFirst()
                      .orElseThrow()
                      .id();
              ObjectNode schema =
                  (ObjectNode)
                      document
                          .resolve(document.root().get("operations").get(id).at(message))
                          .get("payload");
              return SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                  .getSchema(schema.set("components", document.root().get("components")));
            })
        .validate(MAPPER.readTree(sent));
  }
}
