package dev.podrpc.tools;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckedInDocumentTest {
  private final ContractSchema schema = ContractSchema.of(Odd.class);
  @TempDir Path folder;

  @Test
  void aMissingDocumentIsWrittenAndFailsOnce() {
    Path file = folder.resolve("new/odd.json");

    assertThatThrownBy(() -> schema.assertCompatibleWith(file)).hasMessageContaining("Check it in");
    schema.assertCompatibleWith(file);
  }

  @Test
  void aBreakingChangeFailsUntilItIsAccepted() throws IOException {
    String old = schema.toJson().replace("last4", "digits");
    Path file = Files.writeString(folder.resolve("odd.json"), old);

    assertThatThrownBy(() -> schema.assertCompatibleWith(file))
        .isInstanceOf(AssertionError.class)
        .hasMessageContainingAll("digits", "@JsonProperty", "-Dpodrpc.schema.accept");
    assertThat(file).hasContent(old);
    System.setProperty("podrpc.schema.accept", "");
    try {
      schema.assertCompatibleWith(file);
    } finally {
      System.clearProperty("podrpc.schema.accept");
    }
    assertThat(file).hasContent(schema.toJson());
  }

  @Test
  void aSafeChangeIsRecordedForTheNextComparison() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("odd.json"),
            "\uFEFF" + schema.toJson().replace("3000", "4000").replace("\n", "\r\n"));

    schema.assertCompatibleWith(file);

    assertThat(file).hasContent(schema.toJson());
  }

  @Test
  void aMethodMayNotStopBeingIdempotent() throws IOException {
    Path file =
        Files.writeString(
            folder.resolve("odd.json"),
            schema.toJson().replace("\"idempotent\": false", "\"idempotent\": true"));

    assertThatThrownBy(() -> schema.assertCompatibleWith(file))
        .hasMessageContaining("no longer idempotent");
  }

  @ParameterizedTest
  @CsvSource({
    "schema, CONTRACT",
    "schema no.Such, not on the class path",
    "schema java.lang.String, not marked @RpcService",
    "schema --json java.lang.Object dev.podrpc.tools.Odd, must be a public Consumer",
    "check none.json none.json, cannot be read",
    "check pom.xml pom.xml, not valid JSON",
    "chek amqp://user:secret@host, chek"
  })
  void aMistakeGetsOneLineAndStatus2(String command, String cause) {
    Cli result = Cli.run(command.split(" "));

    assertThat(result.status()).isEqualTo(2);
    assertThat(result.out()).isEmpty();
    assertThat(result.err()).hasLineCount(1).contains(cause).doesNotContain("secret");
  }
}
