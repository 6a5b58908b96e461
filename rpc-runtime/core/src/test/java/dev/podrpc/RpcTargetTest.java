package dev.podrpc;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.annotation.RpcService;
import org.junit.jupiter.api.Test;

class RpcTargetTest {
  @RpcService(queue = "rooms")
  interface Rooms {}

  @RpcService(queue = "rooms")
  interface RoomsAdmin {}

  @Test
  void aContractsTargetDiffersFromOneGivenByNameBecauseOnlyItGetsThePrefix() {
    RpcTarget ofContract = RpcTarget.shared(Rooms.class);
    RpcTarget byName = RpcTarget.shared("rooms");
    RpcTarget pod = RpcTarget.pod(Rooms.class, "a");

    assertThat(ofContract.queueWith("staging.")).isEqualTo("staging.rooms");
    assertThat(byName.queueWith("staging.")).isEqualTo("rooms");
    assertThat(ofContract).isNotEqualTo(byName);
    assertThat(pod).isNotEqualTo(RpcTarget.pod(pod.queue()));
  }

  @Test
  void targetsThatAlwaysNameOneQueueAreEqual() {
    assertThat(RpcTarget.pod(Rooms.class, "a"))
        .isEqualTo(RpcTarget.pod(RoomsAdmin.class, "a"))
        .hasSameHashCodeAs(RpcTarget.pod(RoomsAdmin.class, "a"))
        .isNotEqualTo(RpcTarget.pod(Rooms.class, "b"));
    assertThat(RpcTarget.shared("rooms"))
        .isEqualTo(RpcTarget.shared("rooms"))
        .isNotEqualTo(RpcTarget.pod("rooms"));
  }
}
