package dev.podrpc.kubernetes;

import static java.util.stream.Collectors.toUnmodifiableSet;

import dev.podrpc.RpcTarget;
import io.fabric8.kubernetes.api.model.Pod;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/** Names the queues of a service's contracts: the shared ones, and those of a given pod. */
final class ServiceQueues {
  private static final Logger log = LoggerFactory.getLogger(ServiceQueues.class);

  private final List<Class<?>> contracts;
  private final Set<RpcTarget> shared;
  private final Function<Pod, @Nullable String> hostId;
  private final AtomicBoolean warned = new AtomicBoolean();

  ServiceQueues(List<Class<?>> contracts, Function<Pod, @Nullable String> hostId) {
    this.contracts = List.copyOf(contracts);
    this.shared = contracts.stream().map(RpcTarget::shared).collect(toUnmodifiableSet());
    this.hostId = hostId;
  }

  Set<RpcTarget> shared() {
    return shared;
  }

  /** Empty if the pod has no host id, or the user's function fails on it. */
  Set<RpcTarget> of(Pod pod) {
    try {
      String id = hostId.apply(pod);
      return id == null
          ? Set.of()
          : contracts.stream().map(each -> RpcTarget.pod(each, id)).collect(toUnmodifiableSet());
    } catch (RuntimeException e) {
      // A function that fails once tends to fail on every event.
      log.atLevel(warned.getAndSet(true) ? Level.DEBUG : Level.WARN)
          .setCause(e)
          .log("The hostId function gave no usable id for the pod {}", pod.getMetadata().getName());
      return Set.of();
    }
  }
}
