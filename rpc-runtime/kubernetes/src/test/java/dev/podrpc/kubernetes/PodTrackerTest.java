package dev.podrpc.kubernetes;

import static org.assertj.core.api.Assertions.assertThat;

import dev.podrpc.RpcTarget;
import dev.podrpc.TargetControl;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodBuilder;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Orders of events that an API server cannot be made to give on demand. */
class PodTrackerTest {
  private final Set<String> held = new HashSet<>();
  private final TargetControl control =
      new TargetControl() {
        @Override
        public void holdOpen(RpcTarget target, String reason) {
          held.add(target.queue());
        }

        @Override
        public void release(RpcTarget target) {
          held.remove(target.queue());
        }
      };
  private final PodTracker tracker =
      new PodTracker(
          "the pods",
          new ServiceQueues(List.of(WatchFixture.PipecatV1.class), PodWatch::ipAndUid),
          control,
          new GoneQueues.Limits(Duration.ofMinutes(1), 10, () -> 0));

  @Test
  void aPodThatWasReplacedUnderItsNameBetweenTwoListsIsGone() {
    tracker.onAdd(pod("old", true));
    tracker.listedAs(List::of);
    tracker.onUpdate(pod("old", true), pod("new", true));
    assertThat(held).containsExactly("pipecat.10.0.0.1_old");
  }

  @Test
  void aListThatShowsWhatTheInformerMissedBearsOutNoHold() {
    tracker.onAdd(pod("old", true));
    tracker.listedAs(List::of);
    tracker.onDelete(pod("old", true), false);
    assertThat(tracker.agreesWith(List.of(pod("new", false)))).isTrue();
    assertThat(tracker.agreesWith(List.of(pod("new", true)))).isFalse();
    assertThat(tracker.agreesWith(List.of(pod("old", false)))).isFalse();
  }

  @Test
  void eventsThatArriveAfterCloseHoldNothing() {
    tracker.onAdd(pod("old", true));
    tracker.close();
    tracker.listedAs(List::of);
    tracker.onDelete(pod("old", true), false);
    assertThat(held).isEmpty();
  }

  private static Pod pod(String uid, boolean ready) {
    return new PodBuilder()
        .withNewMetadata()
        .withName("pipecat-0")
        .withUid(uid)
        .endMetadata()
        .withNewStatus()
        .withPodIP("10.0.0.1")
        .addNewCondition()
        .withType("Ready")
        .withStatus(ready ? "True" : "False")
        .endCondition()
        .endStatus()
        .build();
  }
}
