package dev.podrpc.tools;

import dev.podrpc.internal.contract.KeyKind;
import dev.podrpc.internal.contract.KeyRoute;
import dev.podrpc.internal.contract.QueueNames;
import dev.podrpc.internal.rules.Defaults;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose the pod of a call. */
final class RoutingOptions {
  @Option(
      names = "--pod",
      paramLabel = "HOST_ID",
      description = "Calls that pod, on the queue QUEUE.HOST_ID.")
  @Nullable String pod;

  @Option(
      names = "--key",
      paramLabel = "KEY",
      description = "Calls the pod that owns this session key. The request must hold the key too.")
  @Nullable String key;

  @Option(names = "--create", description = "With --key, lets a pod take a key that has no owner.")
  boolean create;

  @Option(names = "--pool", description = "With --key, calls any pod in the pool of that key.")
  boolean pool;

  @Option(names = "--or-any-pod", description = "With --pool, calls any pod if the pool is empty.")
  boolean orAnyPod;

  @Option(
      names = "--pod-queue",
      paramLabel = "TEMPLATE",
      description = "The contract's podQueue, if it has its own.")
  @Nullable String podQueue;

  /** Throws {@link IllegalArgumentException} if the options do not go together. */
  void check(String queue) {
    refuse(pod != null && key != null, "give either --pod or --key");
    refuse(key == null && (create || pool), "--create and --pool need --key");
    refuse(create && pool, "--create is for sessions. For a pool, use --or-any-pod");
    refuse(orAnyPod && !pool, "--or-any-pod needs --pool");
    refuse(
        podQueue != null && (pool || isShared()), "--pod-queue needs --pod, or a session's --key");
    refuse(
        key != null && queue.contains("{host}"),
        "--key needs the shared queue. Give the template with --pod-queue");
  }

  /** Whether the call goes to any pod of the service. */
  boolean isShared() {
    return pod == null && key == null;
  }

  /** The pod's queue with {@code --pod}, and otherwise the shared one. */
  String target(String queue) {
    return pod == null ? QueueNames.check("queue", queue) : queues(queue).pod(pod);
  }

  /** Returns null without {@code --key}. */
  @Nullable KeyRoute keyRoute(String queue) {
    KeyKind kind =
        pool
            ? (orAnyPod ? KeyKind.POOL_OR_ANY : KeyKind.POOL)
            : (create ? KeyKind.SESSION_OR_NEW : KeyKind.SESSION);
    return key == null ? null : new KeyRoute(queues(queue), key, kind);
  }

  private QueueNames queues(String queue) {
    return new QueueNames(
        queue, podQueue != null ? podQueue : queue.contains("{host}") ? queue : Defaults.POD_QUEUE);
  }

  private static void refuse(boolean wrong, String message) {
    if (wrong) {
      throw new IllegalArgumentException(message);
    }
  }
}
