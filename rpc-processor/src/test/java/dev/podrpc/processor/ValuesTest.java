package dev.podrpc.processor;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.RpcRuntime;
import dev.podrpc.generated.Binding;
import dev.podrpc.testing.TestBroker;
import dev.podrpc.testing.WithBroker;
import java.io.IOException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each ordinary way to write a value arrives whole, or is reported before the first call. */
@WithBroker
class ValuesTest {
  private static final String LOMBOK = "lombok.launch.AnnotationProcessorHider$AnnotationProcessor";

  private static Map<String, Object> samples;
  private static Class<?> contract;
  private static Object client;
  private static List<String> warningsAtStart;

  @BeforeAll
  @SuppressWarnings("unchecked")
  static void serve(@TempDir Path folder, TestBroker broker) throws Exception {
    Build build = withLombok(folder).sources(Fixtures.in("values"));
    assertThat(build.javac())
        .noneMatch(message -> message.contains("podrpc") || message.contains("cannot"));
    samples = build.instance("values.Values$Samples", Map.class);
    ClassLoader loader = samples.getClass().getClassLoader();
    contract = loader.loadClass("values.Values");
    Object echo =
        Proxy.newProxyInstance(
            loader, new Class<?>[] {contract}, (self, method, arguments) -> arguments[0]);
    RpcRuntime runtime = broker.closeAfter(RpcRuntime.builder("values").uri(broker.uri()).build());
    runtime.serve(
        (Binding)
            loader.loadClass("values.ValuesServer").getMethod("bind", contract).invoke(null, echo));
    client =
        loader
            .loadClass("values.ValuesClient")
            .getConstructor(RpcRuntime.class)
            .newInstance(runtime);
    warningsAtStart = runtime.health().warnings();
  }

  static Stream<String> soundMethods() {
    return samples.keySet().stream().filter(name -> !name.startsWith("flawed"));
  }

  @ParameterizedTest
  @MethodSource("soundMethods")
  void arrivesWhole(String method) throws Exception {
    assertThat(warningsAtStart).noneMatch(warning -> warning.startsWith("Values." + method + ":"));
    assertThat(call(method)).hasToString(samples.get(method).toString());
  }

  @ParameterizedTest
  @CsvSource({
    "flawedGetter, secretCount, Add one",
    "flawedBuilder, title, @JsonPOJOBuilder",
    "flawedConstructors, city, @JsonCreator",
    "flawedSubtypes, Shape, @JsonTypeInfo"
  })
  void isReportedAtTheStartAndNeverArrivesChanged(String method, String field, String fix) {
    assertThat(warningsAtStart)
        .anySatisfy(warning -> assertThat(warning).contains("Values." + method, field, fix));
    assertThatThrownBy(() -> call(method)).cause().hasMessageContaining("Values." + method);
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

  private static Object call(String name) throws ReflectiveOperationException {
    Method method =
        Stream.of(contract.getMethods())
            .filter(each -> each.getName().equals(name))
            .findFirst()
            .orElseThrow();
    return method.invoke(client, samples.get(name));
  }
}
