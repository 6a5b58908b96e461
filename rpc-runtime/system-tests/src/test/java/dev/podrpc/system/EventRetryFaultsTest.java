package dev.podrpc.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.RpcRuntime;
import dev.podrpc.testing.BrokerLink;
import java.util.List;
import org.junit.jupiter.api.Test;

class EventRetryFaultsTest extends LabTest {
  @Test
  void noEventIsLostWhenTheConnectionGoesWhileItsRetryIsBeingStored() {
    BrokerLink link = rig.link();
    RetriedEvents events = new RetriedEvents(gate::pass);
    RpcRuntime pod =
        rig.runtime("billing", options -> options.uri(link.uri()).eventRetryDelays(SHORT, SHORT));
    String queue = "interrupted.subscribe";
    rig.deleteSubscriptionLater(queue);
    pod.subscribe(queue, CallEventsSubscriber.bind(events));
    List<String> ids = RetriedEvents.publish(caller(), 300);
    gate.awaitArrivals(32);

    link.throttle(20_000);
    gate.close();
    eventually().until(() -> events.failed.size() >= 32);
    link.cut();
    assertThat(events.handled).hasSizeLessThan(ids.size());
    link.restore();

    eventually()
        .untilAsserted(() -> assertThat(events.handled).containsExactlyInAnyOrderElementsOf(ids));
  }
}
