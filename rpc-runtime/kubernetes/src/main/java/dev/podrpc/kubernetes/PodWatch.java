package dev.podrpc.kubernetes;

import static java.util.Objects.requireNonNull;

import dev.podrpc.RpcRuntime;
import dev.podrpc.RpcTarget;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Watches the pods of one service, and holds a caller's breakers open where no call could succeed:
 * the shared queue's while no pod is ready, and a pod's own once that pod is gone. A pod that is
 * only unready or terminating keeps its per-pod traffic.
 *
 * <p>It is thread-safe, and works on daemon threads. A fault of the API server is logged and
 * retried, never thrown. Nothing is held before the first list of pods arrives, and holds that the
 * API server stops confirming are released.
 */
public final class PodWatch implements AutoCloseable {
  private final PodFeed feed;

  private PodWatch(PodFeed feed) {
    this.feed = feed;
  }

  /** Starts to describe a watch that feeds the breakers of {@code runtime}. */
  public static Builder builder(RpcRuntime runtime, KubernetesClient client) {
    return new Builder(requireNonNull(runtime, "runtime"), requireNonNull(client, "client"));
  }

  /**
   * The id that a runtime forms from {@code POD_IP} and {@code POD_UID}: the two, joined by {@code
   * _}. It is null while the pod has no address.
   */
  public static @Nullable String ipAndUid(Pod pod) {
    String ip = ip(pod);
    return ip == null ? null : ip + "_" + pod.getMetadata().getUid();
  }

  /** The id of a pod that sets only {@code POD_IP}. It is null while the pod has no address. */
  public static @Nullable String ip(Pod pod) {
    String ip = pod.getStatus() == null ? null : pod.getStatus().getPodIP();
    return ip == null || ip.isEmpty() ? null : ip;
  }

  /**
   * Whether a list of the pods has arrived, since the start or since the holds were last given up
   * as unconfirmed. Until one has, nothing is held.
   */
  public boolean isSynced() {
    return feed.hasListed();
  }

  /** Stops watching and releases every hold. The runtime and the client stay open. */
  @Override
  public void close() {
    feed.close();
  }

  /** Whether the informer has gone on from its list to its watch, for tests. */
  boolean isWatching() {
    return feed.isWatching();
  }

  /** Runs the periodic check now, for tests. */
  void check() {
    feed.check();
  }

  /**
   * A watch's options. It is not thread-safe. Each method throws {@link IllegalArgumentException}
   * for a bad value.
   */
  public static final class Builder {
    private final RpcRuntime runtime;
    private final KubernetesClient client;
    private final Map<String, String> labels = new LinkedHashMap<>();
    private final List<Class<?>> contracts = new ArrayList<>();
    private @Nullable String namespace;
    private Function<Pod, @Nullable String> hostId = PodWatch::ipAndUid;
    private Duration holdGoneFor = Duration.ofMinutes(5);
    private int maxGoneQueues = 1000;
    private Duration checkInterval = Duration.ofSeconds(10);
    private LongSupplier clock = System::nanoTime;

    private Builder(RpcRuntime runtime, KubernetesClient client) {
      this.runtime = runtime;
      this.client = client;
    }

    /** The namespace of the service's pods; by default the client's. */
    public Builder namespace(String namespace) {
      require(!namespace.isBlank(), "the namespace is blank");
      this.namespace = namespace;
      return this;
    }

    /**
     * Adds a label that all the service's pods have; one at least is needed. A pod that loses it
     * counts as gone.
     */
    public Builder label(String key, String value) {
      require(!key.isBlank(), "a label's key is blank");
      labels.put(key, requireNonNull(value, "value"));
      return this;
    }

    /** Adds an {@code @RpcService} interface that the pods serve; one at least is needed. */
    public Builder contract(Class<?> contract) {
      var unused = RpcTarget.shared(contract); // Refuses any other class.
      contracts.add(contract);
      return this;
    }

    /**
     * Maps a pod to the host id that it serves, or to null if it has none yet; {@link
     * PodWatch#ipAndUid} by default. It must not block. If it throws, the pod keeps the id that it
     * had, and still counts for the shared queue.
     */
    public Builder hostId(Function<Pod, @Nullable String> hostId) {
      this.hostId = requireNonNull(hostId, "hostId");
      return this;
    }

    /** How long a gone pod's breaker is held open; 5 minutes by default. */
    public Builder holdGoneFor(Duration time) {
      require(time.toMillis() >= 1, "holdGoneFor must be at least 1 ms, not " + time);
      holdGoneFor = time;
      return this;
    }

    /** How many queues of gone pods are held; 1,000 by default. Past it, the oldest is released. */
    public Builder maxGoneQueues(int count) {
      require(count >= 1, "maxGoneQueues must be at least 1, not " + count);
      maxGoneQueues = count;
      return this;
    }

    /**
     * How often the pods are listed while anything is held, and how long a list may take; 10
     * seconds by default. After three lists in a row that fail or contradict a hold, all holds end.
     */
    public Builder checkInterval(Duration interval) {
      require(interval.toMillis() >= 1, "checkInterval must be at least 1 ms, not " + interval);
      checkInterval = interval;
      return this;
    }

    Builder clock(LongSupplier nanoTime) {
      clock = nanoTime;
      return this;
    }

    /**
     * Starts the watch in the background: the API server need not be up.
     *
     * @throws IllegalStateException if a contract, a label or the namespace is missing
     */
    public PodWatch start() {
      String where = namespace != null ? namespace : client.getNamespace();
      if (contracts.isEmpty()) {
        throw new IllegalStateException("no contract is named: call contract(...)");
      }
      if (labels.isEmpty()) {
        throw new IllegalStateException("no label selects the service's pods: call label(...)");
      }
      if (where == null) {
        throw new IllegalStateException("the client has no namespace: call namespace(...)");
      }
      String selection = "the pods " + labels + " in " + where;
      ServiceQueues queues = new ServiceQueues(contracts, hostId);
      GoneQueues.Limits limits = new GoneQueues.Limits(holdGoneFor, maxGoneQueues, clock);
      return new PodWatch(
          new PodFeed(
              selection,
              client.pods().inNamespace(where).withLabels(Map.copyOf(labels)),
              () -> new PodTracker(selection, queues, runtime.targetControl("Kubernetes"), limits),
              checkInterval));
    }

    private static void require(boolean condition, String problem) {
      if (!condition) {
        throw new IllegalArgumentException(problem);
      }
    }
  }
}
