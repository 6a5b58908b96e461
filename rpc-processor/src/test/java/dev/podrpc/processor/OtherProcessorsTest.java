package dev.podrpc.processor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.Callable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class OtherProcessorsTest {
  private static final String OURS = RpcProcessor.class.getName();
  private static final String LOMBOK = "lombok.launch.AnnotationProcessorHider$AnnotationProcessor";

  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(strings = {"javac", "ecj"})
  void aContractWaitsForTypesParentsAndConstantsThatAreGeneratedLater(String compiler)
      throws IOException {
    Build build =
        new Build(folder)
            .sources(Fixtures.in("late"))
            .processors(LateTypesProcessor.class.getName(), OURS);

    assertThat(compiler.equals("ecj") ? build.ecj() : build.javac()).isEmpty();
    assertThat(build.generated().get("Uses_TypeClient.java"))
        .contains("List<@Nullable Value> get()");
    assertThat(build.generated().get("Uses_ParentTypeClient.java"))
        .contains("Value inherited(int size)");
    assertThat(build.generated().get("Uses_Queue_Contract.java")).contains("\"late\"");
    assertThat(build.generated().get("Uses_Route_Contract.java")).contains("\"GET /late\"");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@RpcService(queue = \"q\") interface Api { java.util.List<Never> get(); }",
        "@RpcService(queue = \"q\") interface Api extends Never {}",
        "@RpcService(queue = Never.NAME) interface Api {}"
      })
  void aTypeThatNeverAppearsGivesOneError(String contract) throws IOException {
    Build build =
        new Build(folder).source("Api.java", "import dev.podrpc.annotation.*;" + contract);

    assertThat(build.javac())
        .singleElement()
        .asString()
        .startsWith("Api.java:1:")
        .contains("Never");
  }

  @ParameterizedTest
  @ValueSource(booleans = {true, false})
  void lombokTypesCompileInEitherOrderOfProcessors(boolean lombokFirst) throws IOException {
    Build build =
        new Build(folder)
            .sources(Fixtures.in("lombok"))
            .libraries(Fixtures.libraries("/lombok/"))
            .processors(lombokFirst ? LOMBOK : OURS, lombokFirst ? OURS : LOMBOK);

    assertThat(build.javac()).isEmpty();
    assertThat(build.classes().resolve("accounts/AccountsClient.class")).exists();
  }

  @Test
  void daggerAndGuiceInjectAClient() throws Exception {
    Build build =
        new Build(folder)
            .sources(Fixtures.in("injection"))
            .libraries(Fixtures.libraries("/dagger/dagger/", ".inject", "/guice/", "/guava/"))
            .processors(OURS, "dagger.internal.codegen.ComponentProcessor");

    assertThat(build.javac()).isEmpty();
    assertThat(build.instance("injection.Wiring", Callable.class).call())
        .isEqualTo(List.of("GreeterClient", "GreeterClient"));
  }

  @Test
  void aParentFromAJarWithParameterNamesKeepsThem() throws IOException {
    Build library = new Build(folder.resolve("library")).sources(Fixtures.in("library"));
    assertThat(library.options("-parameters").javac()).isEmpty();
    Build build =
        new Build(folder)
            .libraries(List.of(library.classes()))
            .source(
                "Api.java",
                """
                @dev.podrpc.annotation.RpcService(queue = "q")
                interface Api extends library.Library.Unnamed {}
                """);

    assertThat(build.javac()).isEmpty();
    assertThat(build.generated().get("Api_Contract.java"))
        .contains(".path(\"isbn\", String.class)");
  }
}
