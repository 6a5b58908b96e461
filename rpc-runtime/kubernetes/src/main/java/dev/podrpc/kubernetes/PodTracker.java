package dev.podrpc.kubernetes;

import dev.podrpc.RpcTarget;
import dev.podrpc.TargetControl;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.informers.ResourceEventHandler;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Turns one informer's events into holds. It does no I/O, and is thread-safe. */
final class PodTracker implements ResourceEventHandler<Pod> {
  private final String selection;
  private final ServiceQueues queues;
  private final TargetControl control;
  private final GoneQueues gone;
  // One entry for each pod that the informer has.
  private final Map<String, PodState> byName = new HashMap<>();
  private @Nullable Supplier<List<Pod>> informersPods;
  private boolean listed;
  private boolean sharedHeld;
  private boolean closed;

  PodTracker(
      String selection, ServiceQueues queues, TargetControl control, GoneQueues.Limits limits) {
    this.selection = selection;
    this.queues = queues;
    this.control = control;
    this.gone = new GoneQueues(control, limits);
  }

  /**
   * Notes that the informer has its first list. Its events may still be on their way, so nothing is
   * judged until they have covered all its pods. fabric8 has an event for this moment, but not in
   * version 7.4.
   */
  synchronized void listedAs(Supplier<List<Pod>> pods) {
    informersPods = pods;
    startJudgingIfCaughtUp();
  }

  private void startJudgingIfCaughtUp() {
    if (!listed
        && informersPods != null
        && informersPods.get().stream()
            .allMatch(pod -> byName.containsKey(pod.getMetadata().getName()))) {
      listed = true;
      byName.forEach(this::holdUnanswered);
      judgeShared();
    }
  }

  @Override
  public void onAdd(Pod pod) {
    put(pod);
  }

  @Override
  public void onUpdate(Pod before, Pod pod) {
    put(pod);
  }

  @Override
  public synchronized void onDelete(Pod pod, boolean finalStateUnknown) {
    String name = pod.getMetadata().getName();
    PodState last = byName.remove(name);
    if (last != null && !last.ended()) {
      holdUnanswered(name, last);
    }
    judgeShared();
  }

  synchronized boolean hasListed() {
    return listed;
  }

  synchronized boolean holdsAny() {
    return sharedHeld || !gone.isEmpty();
  }

  /** Whether a list of the pods, made apart from the informer, bears out every hold. */
  synchronized boolean agreesWith(List<Pod> pods) {
    return pods.stream()
        .map(pod -> PodState.of(pod, queues.of(pod)))
        .filter(pod -> !pod.ended())
        .noneMatch(
            pod -> (sharedHeld && pod.ready()) || pod.queues().stream().anyMatch(gone::holds));
  }

  synchronized void releaseExpired() {
    gone.releaseExpired();
  }

  /** Releases every hold. Events that are still on their way then make no new one. */
  synchronized void close() {
    closed = true;
    gone.releaseAll();
    queues.shared().forEach(control::release);
    sharedHeld = false;
  }

  private synchronized void put(Pod pod) {
    String name = pod.getMetadata().getName();
    PodState before = byName.get(name);
    boolean samePod = before != null && before.uid().equals(pod.getMetadata().getUid());
    Set<RpcTarget> own = queues.of(pod);
    if (own.isEmpty() && before != null && samePod) {
      // An id that cannot be read now says nothing about the pod's life.
      own = before.queues();
    }
    PodState state = PodState.of(pod, own);
    byName.put(name, state);
    if (!state.ended()) {
      own.forEach(gone::release);
    } else if (before == null || !samePod || !before.ended()) {
      holdUnanswered(name, state);
    }
    if (before != null && !before.ended()) {
      holdUnanswered(name, before);
    }
    judgeShared();
    startJudgingIfCaughtUp();
  }

  /** An address or a name can pass to a new pod before the old pod's end is reported. */
  private void holdUnanswered(String name, PodState state) {
    for (RpcTarget queue : state.queues()) {
      if (isJudging() && byName.values().stream().noneMatch(pod -> pod.answersOn(queue))) {
        gone.hold(queue, "the pod " + name + " is gone");
      }
    }
  }

  private void judgeShared() {
    boolean hold = isJudging() && byName.values().stream().noneMatch(PodState::ready);
    if (hold && !sharedHeld) {
      queues
          .shared()
          .forEach(queue -> control.holdOpen(queue, "none of " + selection + " is ready"));
    } else if (!hold && sharedHeld) {
      queues.shared().forEach(control::release);
    }
    sharedHeld = hold;
  }

  private boolean isJudging() {
    return listed && !closed;
  }
}
