package dev.podrpc.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The files in the folder 0.2.0 are as that release wrote them. Never write them again. */
class ReleasedDocumentsTest {
  @TempDir Path folder;

  @ParameterizedTest
  @ValueSource(classes = {Released.class, Odd.class, Buffers.class})
  void anUnchangedContractShowsNoBreakInEitherDirection(Class<?> contract) throws Exception {
    String old = released(contract).toString();
    String now =
        Files.writeString(folder.resolve("now.json"), ContractSchema.of(contract).toJson())
            .toString();

    for (Cli result : List.of(Cli.run("check", old, now), Cli.run("check", now, old))) {
      assertThat(result.out()).isEmpty();
      assertThat(result.status()).as(result.err()).isZero();
      assertThat(result.err()).hasLineCount(1).contains(old, "are not checked");
    }
  }

  @ParameterizedTest
  @CsvSource({"east, north", "{from}, {to}"})
  void aSwapSinceThatReleaseIsFound(String one, String other) throws Exception {
    String swapped =
        Files.readString(released(Released.class))
            .replace(one, "\0")
            .replace(other, one)
            .replace("\0", other);
    Path file = Files.writeString(folder.resolve("old.json"), swapped);

    assertThatThrownBy(() -> ContractSchema.of(Released.class).assertCompatibleWith(file))
        .hasMessageContaining("moved from position");
  }

  private static Path released(Class<?> contract) throws Exception {
    return Path.of(contract.getResource("0.2.0/" + contract.getSimpleName() + ".json").toURI());
  }
}
