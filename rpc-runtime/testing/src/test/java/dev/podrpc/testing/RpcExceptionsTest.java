package dev.podrpc.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.RpcException;
import dev.podrpc.RpcStatusException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RpcExceptionsTest {
  record Limit(int maxLength) {}

  @Test
  void everyKindCanBeMade() {
    assertThat(
            List.<RpcException>of(
                RpcExceptions.timeout(),
                RpcExceptions.targetUnavailable(),
                RpcExceptions.tooManyCalls(),
                RpcExceptions.protocolError()))
        .allSatisfy(each -> assertThat(each).hasMessageStartingWith("Test.call on test.request: "));
    assertThat(RpcExceptions.circuitOpen(Duration.ofSeconds(7)).retryAfter()).hasSeconds(7);
    assertThat(RpcExceptions.brokerUnavailable(true).mayHaveRun()).isTrue();
    RpcStatusException error = RpcExceptions.status(400, "TOO_LONG", "No.", new Limit(3));
    assertThat(error.details()).containsExactly(Map.of("max_length", 3));
    assertThat(error.details(Limit.class)).containsExactly(new Limit(3));
  }
}
