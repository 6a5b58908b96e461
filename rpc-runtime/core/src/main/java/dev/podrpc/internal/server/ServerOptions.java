package dev.podrpc.internal.server;

import dev.podrpc.internal.amqp.consume.QueueSpec;
import dev.podrpc.internal.context.Interceptors;
import dev.podrpc.internal.contract.MethodRules;
import java.time.Duration;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The options of the serving side.
 *
 * @param serviceName the name that this service puts on its errors
 * @param hostId this pod's id, or null if it has none
 * @param handlers how many handlers may run at once for each queue
 * @param prefetch how many requests to take from a queue at once, or zero to follow {@code
 *     handlers}
 * @param giveUpAfter how long to work on a request that has no deadline
 * @param delayExchange an existing exchange to bind each served queue to
 */
public record ServerOptions(
    String serviceName,
    @Nullable String hostId,
    int handlers,
    int prefetch,
    boolean quorumQueues,
    @Nullable String delayExchange,
    long maxBufferedBytes,
    int maxDeliveries,
    int maxStreams,
    Duration giveUpAfter,
    Duration consumerTimeout,
    Duration closeTimeout,
    String queuePrefix,
    MethodRules.Table methods,
    Interceptors interceptors,
    @Nullable Executor handlerExecutor) {
  /** Returns the host id, or throws {@link IllegalStateException} that says how to set one. */
  public String requireHostId() {
    if (hostId == null) {
      throw new IllegalStateException(
          "this runtime has no host id, which per-pod methods need: call hostId(...) on the builder"
              + " (in Spring Boot, set podrpc.host-id),"
              + " or set POD_IP and POD_UID in the environment (in Kubernetes, from the Downward API)");
    }
    return hostId;
  }

  /**
   * After a crash nobody knows which prefetched requests ran, so a shared queue gets only a few
   * more than the handlers. A pod's own queue needs enough spare for a ping to pass busy handlers.
   */
  int prefetch(boolean perPod) {
    return prefetch > 0
        ? prefetch
        : Math.min(65_535, handlers + Math.max(handlers / 4, perPod ? 16 : 1));
  }

  QueueSpec queueSpec(String queue, boolean perPod, QueueSpec.Receiver receiver) {
    QueueSpec.Kind shared = quorumQueues ? QueueSpec.Kind.QUORUM : QueueSpec.Kind.SHARED;
    // A request that waits for its ack still counts against the prefetch, so a batch of acks must
    // fit in the part of the prefetch that the handlers do not need.
    int ackBatch = Math.max(1, Math.min(prefetch(perPod) - handlers, handlers / 4));
    return new QueueSpec(
        queue,
        perPod ? QueueSpec.Kind.PER_POD : shared,
        prefetch(perPod),
        ackBatch,
        consumerTimeout,
        delayExchange,
        receiver);
  }
}
