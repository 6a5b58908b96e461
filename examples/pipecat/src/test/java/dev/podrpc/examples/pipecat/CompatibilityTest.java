package dev.podrpc.examples.pipecat;

import dev.podrpc.tools.ContractSchema;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class CompatibilityTest {
  // snippet:check
  @Test
  void theContractStaysCompatible() {
    ContractSchema.of(PipecatV1.class).assertCompatibleWith(Path.of("asyncapi.json"));
  }
  // end:check
}
