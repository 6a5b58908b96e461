package dev.podrpc.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.RpcRuntime;
import dev.podrpc.annotation.Encoding;
import dev.podrpc.generated.Binding;
import dev.podrpc.testing.TestBroker;
import dev.podrpc.testing.WithBroker;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each ordinary way to write a value arrives whole, or is reported before the first call. */
@WithBroker
class ValuesTest {
  private static final String LOMBOK = "lombok.launch.AnnotationProcessorHider$AnnotationProcessor";

  private static final Map<Encoding, Served> SERVED = new EnumMap<>(Encoding.class);

  private record Served(
      Map<String, Object> samples, Class<?> contract, Object client, List<String> warningsAtStart) {
    Object call(String name) throws ReflectiveOperationException {
      Method method =
          Stream.of(contract.getMethods())
              .filter(each -> each.getName().equals(name))
              .findFirst()
              .orElseThrow();
      return method.invoke(client, samples.get(name));
    }
  }

  @BeforeAll
  static void serve(@TempDir Path folder, TestBroker broker) throws Exception {
    for (Encoding encoding : Encoding.values()) {
      SERVED.put(encoding, serve(encoding, folder.resolve(encoding.name()), broker));
    }
  }

  @SuppressWarnings("unchecked")
  private static Served serve(Encoding encoding, Path folder, TestBroker broker) throws Exception {
    Build build = withLombok(folder);
    String service =
        "queue = \"values.%s\", encoding = %s.%1$s".formatted(encoding, Encoding.class.getName());
    for (Path file : Fixtures.in("values")) {
      build.source(
          "values/" + file.getFileName(),
          Fixtures.read(file).replace("queue = \"values\"", service));
    }
    assertThat(build.javac())
        .noneMatch(message -> message.contains("podrpc") || message.contains("cannot"));
    Map<String, Object> samples = build.instance("values.Values$Samples", Map.class);
    ClassLoader loader = samples.getClass().getClassLoader();
    Class<?> contract = loader.loadClass("values.Values");
    Object echo =
        Proxy.newProxyInstance(
            loader, new Class<?>[] {contract}, (self, method, arguments) -> arguments[0]);
    RpcRuntime runtime = broker.closeAfter(RpcRuntime.builder("values").uri(broker.uri()).build());
    runtime.serve(
        (Binding)
            loader.loadClass("values.ValuesServer").getMethod("bind", contract).invoke(null, echo));
    Object client =
        loader
            .loadClass("values.ValuesClient")
            .getConstructor(RpcRuntime.class)
            .newInstance(runtime);
    assertThat(runtime.health().consumers()).containsKey("values." + encoding);
    return new Served(samples, contract, client, runtime.health().warnings());
  }

  static Stream<Arguments> soundMethods() {
    return Stream.of(Encoding.values())
        .flatMap(
            encoding ->
                SERVED.get(encoding).samples().keySet().stream()
                    .filter(name -> !name.startsWith("flawed"))
                    .map(name -> Arguments.of(encoding, name)));
  }

  @ParameterizedTest
  @MethodSource("soundMethods")
  void arrivesWhole(Encoding encoding, String method) throws Exception {
    Served served = SERVED.get(encoding);

    assertThat(served.warningsAtStart())
        .noneMatch(warning -> warning.startsWith("Values." + method + ":"));
    assertThat(served.call(method)).hasToString(served.samples().get(method).toString());
  }

  @ParameterizedTest
  @CsvSource({
    "flawedGetter, secretCount, Add one",
    "flawedBuilder, title, @JsonPOJOBuilder",
    "flawedConstructors, city, @JsonCreator",
    "flawedSubtypes, Shape, @JsonTypeInfo"
  })
  void isReportedAtTheStartAndNeverArrivesChanged(String method, String field, String fix) {
    for (Served served : SERVED.values()) {
      assertThat(served.warningsAtStart())
          .anySatisfy(warning -> assertThat(warning).contains("Values." + method, field, fix));
      assertThatThrownBy(() -> served.call(method))
          .cause()
          .hasMessageContaining("Values." + method);
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {2, 3})
  void jacksonizedMustBeForJackson3(int version, @TempDir Path folder) throws IOException {
    Build build =
        withLombok(folder)
            .source(
                "Api.java",
                """
        @dev.podrpc.annotation.RpcService(queue = "q") interface Api { Item get(); }
        @lombok.Value @lombok.Builder @lombok.extern.jackson.Jacksonized class Item { String name; }
        """);
    Files.writeString(
        folder.resolve("src/lombok.config"), "lombok.jacksonized.jacksonVersion += " + version);

    assertThat(build.javac())
        .hasSize(version == 3 ? 0 : 1)
        .allSatisfy(
            error ->
                assertThat(error)
                    .contains(
                        "[podrpc:jackson-2]", "tools.jackson.databind.annotation.JsonDeserialize"));
  }

  private static Build withLombok(Path folder) {
    return new Build(folder)
        .libraries(Fixtures.libraries("/lombok/"))
        .options("-parameters")
        .processors(RpcProcessor.class.getName(), LOMBOK);
  }
}
