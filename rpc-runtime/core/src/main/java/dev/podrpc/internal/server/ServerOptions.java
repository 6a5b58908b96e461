package dev.podrpc.internal.server;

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
 */
public record ServerOptions(
    String serviceName,
    @Nullable String hostId,
    int handlers,
    int prefetch,
    long maxBufferedBytes,
    int maxStreams,
    Duration streamResumeTimeout,
    Duration giveUpAfter,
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
        : Math.min(65_535, maxUnfinished(perPod) + Math.max(1, handlers / 8));
  }

  /** How many handlers may be running, or have returned a future that has not completed. */
  int maxUnfinished(boolean perPod) {
    return prefetch > 0
        ? prefetch
        : Math.min(65_535, handlers + Math.max(handlers / 4, perPod ? 16 : 1));
  }
}
