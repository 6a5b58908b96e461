package dev.podrpc.docs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcSubscription;
import dev.podrpc.rig.Rig;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The code of the guide to events. */
class EventsGuideTest {
  @RegisterExtension final Rig rig = new Rig();

  @Test
  void oneEventReachesBothKindsOfSubscription() {
    RpcRuntime runtime = rig.runtime("billing");
    rig.deleteLater(List.of("billing.subscribe", "billing.subscribe.failed"));
    Map<String, Integer> charges = new ConcurrentHashMap<>();
    Map<String, String> cache = new ConcurrentHashMap<>(Map.of("c-17", "ringing"));

    // snippet:durable
    CallEvents billing = (callId, seconds) -> charges.putIfAbsent(callId, seconds);
    runtime.subscribe("billing.subscribe", CallEventsSubscriber.bind(billing));
    // end:durable

    // snippet:each-pod
    CallEvents evict = (callId, seconds) -> cache.remove(callId);
    RpcSubscription subscription = runtime.subscribeEachPod(CallEventsSubscriber.bind(evict));
    subscription.onMissed(cache::clear);
    // end:each-pod

    // snippet:publish
    CallEvents events = new CallEventsPublisher(runtime);
    events.hungUp("c-17", 95);
    // end:publish

    await().untilAsserted(() -> assertThat(charges).isEqualTo(Map.of("c-17", 95)));
    await().until(cache::isEmpty);
  }
}
