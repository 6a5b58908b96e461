package dev.podrpc.examples.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.RpcRuntime;
import dev.podrpc.testing.TestBroker;
import dev.podrpc.testing.WithBroker;
import org.junit.jupiter.api.Test;

@WithBroker
class GuardedTest {
  @Test
  void onlyAGatewayWithTheTokenIsServed(TestBroker broker) {
    RpcRuntime pod = broker.closeAfter(Guarded.pod(broker.uri(), "right"::equals));
    pod.serve(InferenceServer.bind(new Models(pod)));
    Inference known =
        new InferenceClient(broker.closeAfter(Guarded.gateway(broker.uri(), () -> "right")));
    Inference stranger =
        new InferenceClient(broker.closeAfter(Guarded.gateway(broker.uri(), () -> "wrong")));

    assertThat(Guarded.scoreFor("acme", known, "x".repeat(2000)).value()).isEqualTo(1000 / 1001.0);
    assertThatThrownBy(() -> Guarded.scoreFor("acme", stranger, "x"))
        .hasMessageContaining("401 BAD_TOKEN");
  }
}
