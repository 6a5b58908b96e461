package dev.podrpc.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.annotation.JsonFilter;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.podrpc.annotation.RpcService;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.spi.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

class ExportTest {
  @RpcService(queue = "family.request")
  interface Family {
    record Person(
        String name,
        int age,
        @JsonIgnoreProperties("age") Person mother,
        @JsonIgnoreProperties("age") Person father) {}

    Person find();
  }

  @RpcService(queue = "endless.request")
  interface Endless {
    class Nest<T> {
      public Nest<List<T>> lists;
      public Nest<Set<T>> sets;
    }

    Nest<String> find();
  }

  @RpcService(queue = "filtered.request")
  interface Filtered {
    @JsonFilter("brief")
    record Note(String text) {}

    Note find();
  }

  @TempDir Path folder;

  @Test
  void aFilterThatTheMapperLacksIsRefused() {
    assertThatThrownBy(() -> ContractSchema.of(Filtered.class).toJson())
        .hasMessageContaining("brief");
  }

  @Test
  void eachViewOfAClassIsOneComponent() {
    JsonNode schemas = document(ContractSchema.of(Family.class)).root().at("/components/schemas");

    assertThat(schemas.propertyNames()).containsExactly("Person", "Person_2");
    assertThat(schemas.at("/Person_2/properties").propertyNames())
        .containsExactly("name", "mother", "father");
  }

  @Test
  void aTypeThatDoublesWithoutEndIsRefused() {
    assertThatThrownBy(() -> ContractSchema.of(Endless.class).toJson())
        .hasMessageContaining("expands without end");
  }

  @Test
  void aNewFieldBreaksASideThatRefusesUnknownOnes() {
    String json =
        ContractSchema.of(Odd.class)
            .withJson(mapper -> mapper.enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES))
            .toJson();
    JsonNode old = JsonMapper.shared().readTree(json);
    ((ObjectNode) old.at("/components/schemas/Tree/properties")).remove("name");

    assertThat(
            Compatibility.compare(
                new Document(old, ""), new Document(JsonMapper.shared().readTree(json), "")))
        .anyMatch(each -> each.reason().contains("refuses unknown fields"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'status_code':200}",
        "{'status_code':404}",
        "{'method':'GET','uri':'/accounts/7?a=b'}",
        "{'method':'GET','uri':'/accounts/newest'}",
        "{'method':'POST','uri':'/Released/links'}"
      })
  void aMessageMatchesOnlyOneOfAChannelsMessages(String message) {
    Document document = document(ContractSchema.of(Released.class));
    JsonNode sent = JsonMapper.shared().readTree(message.replace('\'', '"'));

    assertThat(
            document
                .root()
                .get("channels")
                .valueStream()
                .map(
                    channel ->
                        channel
                            .get("messages")
                            .valueStream()
                            .map(
                                each ->
                                    ((ObjectNode) document.resolve(each).get("payload"))
                                        .deepCopy()
                                        .set("components", document.root().get("components")))
                            .filter(
                                each ->
                                    SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
                                        .getSchema(each)
                                        .validate(sent)
                                        .isEmpty())
                            .count()))
        .contains(1L)
        .allMatch(matches -> matches <= 1);
  }

  @Test
  void yamlIsWrittenAndChecked() throws IOException {
    Path yaml = folder.resolve("out/odd.yaml");
    Path json = folder.resolve("odd.json");

    assertThat(Cli.run("schema", "--output", yaml.toString(), Odd.class.getName()))
        .isEqualTo(new Cli(0, "", ""));
    assertThat(Cli.run("schema", "-o", json.toString(), Odd.class.getName()))
        .isEqualTo(new Cli(0, "", ""));

    assertThat(yaml).content().startsWith("asyncapi: ");
    assertThat(Document.read(yaml).root()).isEqualTo(Document.read(json).root());
    Files.writeString(yaml, Files.readString(yaml).replace("last4", "digits"));
    assertThat(Cli.run("check", yaml.toString(), json.toString()).out()).contains("digits");
  }

  @Test
  void aReferenceToNothingIsAnErrorAndNeverAPass() throws IOException {
    String file =
        Files.writeString(
                folder.resolve("odd.json"),
                ContractSchema.of(Odd.class).toJson().replace("schemas/Tree", "schemas/Gone"))
            .toString();

    assertThat(Cli.run("check", file, file).err()).contains("schemas/Gone, which it does not hold");
  }

  @Test
  void aWildcardInTheClassPathMeansEveryJar() throws Exception {
    Path classes = folder.resolve("classes");
    Version.compile(classes, List.of("void a();"));
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(
            System.out,
            System.err,
            "cf",
            folder.resolve("api.jar").toString(),
            "-C",
            classes.toString(),
            ".");

    assertThat(Cli.run("schema", "--class-path", folder + "/*", "versions.All.Api").out())
        .contains("Api.m0");
  }

  @Test
  @EnabledOnOs(OS.LINUX)
  void anArgumentThatTheLocaleCannotDecodeIsRefused() throws Exception {
    // The shell makes the bytes, so that this JVM's own locale does not matter.
    ProcessBuilder command =
        new ProcessBuilder(
                "sh",
                "-c",
                "exec \"$0\" dev.podrpc.tools.Main call q BAD /a \"$(printf '\"Z\\303\\274rich\"')\"",
                System.getProperty("java.home") + "/bin/java")
            .redirectErrorStream(true);
    command
        .environment()
        .putAll(Map.of("LC_ALL", "POSIX", "CLASSPATH", System.getProperty("java.class.path")));
    Process process = command.start();

    assertThat(process.getInputStream())
        .asString(java.nio.charset.StandardCharsets.UTF_8)
        .contains("cannot decode", "@FILE");
    assertThat(process.waitFor()).isEqualTo(2);
  }

  private static Document document(ContractSchema schema) {
    return new Document(JsonMapper.shared().readTree(schema.toJson()), "");
  }
}
