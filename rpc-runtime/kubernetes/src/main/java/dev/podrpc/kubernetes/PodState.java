package dev.podrpc.kubernetes;

import dev.podrpc.RpcTarget;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodStatus;
import java.util.Set;

/**
 * What matters of one pod.
 *
 * @param queues its own queues; none until it has a host id
 * @param ended whether its containers have stopped for good
 * @param ready whether it can be counted on for the shared queue
 */
record PodState(String uid, Set<RpcTarget> queues, boolean ended, boolean ready) {
  static PodState of(Pod pod, Set<RpcTarget> queues) {
    PodStatus status = pod.getStatus() == null ? new PodStatus() : pod.getStatus();
    boolean ended = "Succeeded".equals(status.getPhase()) || "Failed".equals(status.getPhase());
    // A terminating pod keeps its Ready condition until a probe fails.
    boolean ready =
        !ended
            && !pod.isMarkedForDeletion()
            && status.getConditions().stream()
                .anyMatch(
                    each -> "Ready".equals(each.getType()) && "True".equals(each.getStatus()));
    return new PodState(pod.getMetadata().getUid(), queues, ended, ready);
  }

  boolean answersOn(RpcTarget queue) {
    return !ended && queues.contains(queue);
  }
}
