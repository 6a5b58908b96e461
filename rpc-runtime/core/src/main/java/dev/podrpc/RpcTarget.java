package dev.podrpc;

import dev.podrpc.annotation.RpcService;
import dev.podrpc.internal.contract.QueueNames;
import org.jspecify.annotations.Nullable;

/** A queue that calls go to: a service's shared one, or one pod's. */
public final class RpcTarget {
  private final String queue;
  private final boolean perPod;

  private RpcTarget(String queue, boolean perPod) {
    this.queue = QueueNames.check("queue", queue);
    this.perPod = perPod;
  }

  /** The shared queue of an interface that is marked {@link RpcService}. */
  public static RpcTarget shared(Class<?> contract) {
    return shared(queues(contract).shared());
  }

  /** A shared queue, by its name. */
  public static RpcTarget shared(String queue) {
    return new RpcTarget(queue, false);
  }

  /** The queue of one pod that serves an interface that is marked {@link RpcService}. */
  public static RpcTarget pod(Class<?> contract, String hostId) {
    return pod(queues(contract).pod(hostId));
  }

  /** One pod's queue, by its name. */
  public static RpcTarget pod(String queue) {
    return new RpcTarget(queue, true);
  }

  /** The queue's name, which is also the name of its breaker. */
  public String queue() {
    return queue;
  }

  boolean isPerPod() {
    return perPod;
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RpcTarget target
        && target.queue.equals(queue)
        && target.perPod == perPod;
  }

  @Override
  public int hashCode() {
    return queue.hashCode();
  }

  @Override
  public String toString() {
    return queue;
  }

  private static QueueNames queues(Class<?> contract) {
    RpcService service = contract.getAnnotation(RpcService.class);
    if (service == null) {
      throw new IllegalArgumentException(contract.getName() + " is not marked @RpcService");
    }
    return new QueueNames(service.queue(), service.podQueue());
  }
}
