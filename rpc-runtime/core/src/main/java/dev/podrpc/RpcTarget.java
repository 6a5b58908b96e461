package dev.podrpc;

import dev.podrpc.annotation.RpcService;
import dev.podrpc.internal.contract.QueueNames;
import org.jspecify.annotations.Nullable;

/** A queue that calls go to: a service's shared one, or one pod's. */
public final class RpcTarget {
  private final String queue;
  private final boolean perPod;
  private final boolean ofContract;

  private RpcTarget(String queue, boolean perPod, boolean ofContract) {
    this.ofContract = ofContract;
    this.queue = QueueNames.check("queue", queue);
    this.perPod = perPod;
  }

  /** The shared queue of an interface that is marked {@link RpcService}. */
  public static RpcTarget shared(Class<?> contract) {
    return new RpcTarget(queues(contract).shared(), false, true);
  }

  /** A shared queue, by its name. */
  public static RpcTarget shared(String queue) {
    return new RpcTarget(queue, false, false);
  }

  /** The queue of one pod that serves an interface that is marked {@link RpcService}. */
  public static RpcTarget pod(Class<?> contract, String hostId) {
    return new RpcTarget(queues(contract).pod(hostId), true, true);
  }

  /** One pod's queue, by its name. */
  public static RpcTarget pod(String queue) {
    return new RpcTarget(queue, true, false);
  }

  /**
   * The queue's name, which is also the name of its breaker. For a contract, a runtime puts its
   * {@code queuePrefix} in front.
   */
  public String queue() {
    return queue;
  }

  String queueWith(String prefix) {
    return ofContract ? QueueNames.check("queue", prefix + queue) : queue;
  }

  boolean isPerPod() {
    return perPod;
  }

  /**
   * Whether both name the same queue in every runtime. A contract's target never equals one given
   * by name, because only the contract's gets a runtime's {@code queuePrefix}.
   */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof RpcTarget target
        && target.queue.equals(queue)
        && target.perPod == perPod
        && target.ofContract == ofContract;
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
