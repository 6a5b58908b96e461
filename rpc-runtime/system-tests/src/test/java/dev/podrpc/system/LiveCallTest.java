package dev.podrpc.system;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.podrpc.BrokerUnavailableException;
import dev.podrpc.RpcContext;
import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcSessions;
import dev.podrpc.RpcSubscription;
import dev.podrpc.annotation.Encoding;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.RpcEvents;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.annotation.SessionKey;
import dev.podrpc.testing.BrokerLink;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The manual's voice service: a session key, streams both ways, and an event at the end. */
class LiveCallTest extends LabTest {
  // snippet:contracts
  @RpcService(queue = "voice.request", encoding = Encoding.CBOR)
  interface Voice {
    @PerPod
    Stream<String> transcribe(@SessionKey(create = true) String callId, Stream<byte[]> audio);
  }

  @RpcEvents(exchange = "voice.event")
  interface VoiceEvents {
    CompletableFuture<Void> callEnded(String callId, boolean hungUp);
  }

  // end:contracts

  // snippet:service
  record VoiceService(RpcSessions calls, VoiceEvents events) implements Voice {
    @Override
    public Stream<String> transcribe(String callId, Stream<byte[]> audio) {
      AtomicBoolean hungUp = new AtomicBoolean();
      Stream<String> text = audio.map(frame -> "heard " + frame.length + " bytes");
      Stream<String> last = Stream.of("goodbye").peek(item -> hungUp.set(true));
      return Stream.concat(text, last)
          .onClose( // This runs however the call ends.
              () -> {
                calls.release(callId);
                RpcContext.current().detached().run(() -> publishEnd(callId, hungUp.get(), 600));
              });
    }

    /** An outage of the broker may be what ended the call, so this keeps trying. */
    private void publishEnd(String callId, boolean hungUp, int tries) {
      Future<?> unused =
          events
              .callEnded(callId, hungUp)
              .exceptionallyAsync(
                  failure -> {
                    if (tries > 1) {
                      publishEnd(callId, hungUp, tries - 1);
                    }
                    return null;
                  },
                  CompletableFuture.delayedExecutor(1, SECONDS));
    }
  }

  // end:service

  private final List<String> billed = new CopyOnWriteArrayList<>();
  private BrokerLink podLink;
  private RpcSessions calls;

  @BeforeEach
  void start() {
    podLink = rig.link();
    RpcRuntime pod = rig.runtime("voice", options -> options.hostId("a").uri(podLink.uri()));
    calls = pod.sessions(Voice.class);
    rig.serve(
        pod,
        LiveCallTest_VoiceServer.bind(
            new VoiceService(calls, new LiveCallTest_VoiceEventsPublisher(pod))));
    RpcSubscription unused =
        rig.runtime("billing")
            .subscribeEachPod(
                LiveCallTest_VoiceEventsSubscriber.bind(
                    (callId, hungUp) -> {
                      billed.add(callId + (hungUp ? " hung up" : " was cut"));
                      return CompletableFuture.completedFuture(null);
                    }));
  }

  @Test
  void aCallThatEndsIsBilledAndGivesUpItsKey() {
    Voice voice = new LiveCallTest_VoiceClient(caller());

    try (Stream<String> text = voice.transcribe("one", Stream.of(new byte[3]))) {
      assertThat(text.toList()).containsExactly("heard 3 bytes", "goodbye");
    }

    eventually().until(() -> billed.contains("one hung up"));
    assertThat(calls.keys()).isEmpty();
  }

  @Test
  @Tag("slow")
  void aCallThatAnOutageEndsSaysSoAndIsBilledAfterwards() {
    Voice voice = new LiveCallTest_VoiceClient(caller(options -> options.uri(podLink.uri())));

    try (Stream<String> text = voice.transcribe("two", Stream.generate(() -> new byte[3]))) {
      Iterator<String> items = text.iterator();
      assertThat(items.next()).isEqualTo("heard 3 bytes");
      podLink.cut();
      assertThatThrownBy(() -> items.forEachRemaining(item -> {}))
          .isInstanceOf(BrokerUnavailableException.class)
          .hasMessageContaining("streamResumeTimeout");
    }
    podLink.restore();

    eventually().until(() -> billed.contains("two was cut"));
  }
}
