package dev.podrpc.examples.pipecat;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;

import dev.podrpc.CircuitOpenException;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcStatusException;
import dev.podrpc.TargetUnavailableException;
import dev.podrpc.testing.BrokerLink;
import dev.podrpc.testing.FakeClock;
import dev.podrpc.testing.TestBroker;
import dev.podrpc.testing.WithBroker;
import java.time.Duration;
import java.util.UUID;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

// snippet:setup
@WithBroker
class PipecatTest {
  private static final StartCall REQUEST = new StartCall(UUID.randomUUID(), "small");

  private final FakeClock clock = new FakeClock();
  private PipecatV1Client pipecat;

  @BeforeEach
  void connect(TestBroker broker) {
    RpcRuntime caller = RpcRuntime.builder("caller").uri(broker.uri()).breakerClock(clock).build();
    pipecat = new PipecatV1Client(broker.closeAfter(caller));
  }

  private static void startPod(TestBroker broker, String uri, PipecatV1 service) {
    RpcRuntime pod = RpcRuntime.builder("pipecat").uri(uri).hostId("pod-1").build();
    broker.closeAfter(pod).serve(PipecatV1Server.bind(service));
  }

  // end:setup

  // snippet:fake
  @Test
  void aFakeAnswersThroughTheRealWire(TestBroker broker) {
    PipecatV1 full =
        new PipecatService("pod-1") {
          @Override
          public synchronized Pipecatcall start(StartCall request) {
            throw new RpcStatusException(429, "POD_FULL", "No room.");
          }
        };
    startPod(broker, broker.uri(), full);

    assertThatThrownBy(() -> pipecat.start(REQUEST)).hasMessageContaining("429 POD_FULL");
  }

  // end:fake

  // snippet:kill
  @Test
  void aKilledPodIsUnavailable(TestBroker broker) {
    BrokerLink link = broker.link();
    startPod(broker, link.uri(), new PipecatService("pod-1"));
    Pipecatcall call = pipecat.start(REQUEST);

    link.cut();

    // A ping that is sent before the broker has seen the cut times out.
    await()
        .until(
            () ->
                catchThrowable(() -> pipecat.ping(call.hostId()))
                    instanceof TargetUnavailableException);
  }

  // end:kill

  // snippet:clock
  @Test
  void theBreakerLetsAProbeThroughAfterItsCooldown(TestBroker broker) {
    for (int i = 0; i < 5; i++) {
      assertThatThrownBy(() -> pipecat.start(REQUEST))
          .isInstanceOf(TargetUnavailableException.class);
    }
    startPod(broker, broker.uri(), new PipecatService("pod-1"));
    assertThatThrownBy(() -> pipecat.start(REQUEST)).isInstanceOf(CircuitOpenException.class);

    clock.advance(Duration.ofSeconds(30));

    assertThat(pipecat.start(REQUEST).hostId()).isEqualTo("pod-1");
  }

  // end:clock

  @Test
  void aTerminatedSessionIsGone(TestBroker broker) {
    startPod(broker, broker.uri(), new PipecatService("pod-1"));
    Pipecatcall call = pipecat.start(REQUEST);

    assertThat(pipecat.terminate(call.hostId(), call.id())).isEqualTo(call);

    assertThatThrownBy(() -> pipecat.get(call.id()))
        .hasMessageContaining("404 PIPECATCALL_NOT_FOUND");
  }
}
