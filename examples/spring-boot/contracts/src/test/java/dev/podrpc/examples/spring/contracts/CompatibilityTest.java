package dev.podrpc.examples.spring.contracts;

import dev.podrpc.tools.ContractSchema;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CompatibilityTest {
  @Test
  void theContractStaysCompatible() {
    ContractSchema.of(SessionsV1.class).assertCompatibleWith(Path.of("asyncapi.json"));
  }
}
