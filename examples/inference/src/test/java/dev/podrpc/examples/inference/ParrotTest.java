package dev.podrpc.examples.inference;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podrpc.RpcRuntime;
import dev.podrpc.testing.TestBroker;
import dev.podrpc.testing.WithBroker;
import org.junit.jupiter.api.Test;

@WithBroker
class ParrotTest {
  @Test
  void generatingStopsWhenTheReaderLeaves(TestBroker broker) {
    RpcRuntime runtime = broker.closeAfter(RpcRuntime.builder("chat").uri(broker.uri()).build());
    Parrot parrot = new Parrot();
    runtime.serve(ChatServer.bind(parrot));

    assertThat(Parrot.firstWords(new ChatClient(runtime), "a b")).isEqualTo("a b a b a");

    await().until(() -> parrot.generating.get() == 0);
  }
}
