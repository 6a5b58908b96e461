package dev.podrpc.internal.server;

import static java.util.Objects.requireNonNull;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.podrpc.internal.contract.KeyNames;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.Subscription;
import dev.podrpc.internal.wire.Text;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The pools of one shared queue that this pod is in. Each is served while that queue is. */
public final class JoinedPools {
  private record Host(ServedQueue queue, Subscription subscription) {}

  private final String queue;
  private final int limit;
  private final Set<String> joined = ConcurrentHashMap.newKeySet();

  @GuardedBy("this")
  private final Map<String, PoolQueue> served = new HashMap<>();

  @GuardedBy("this")
  private @Nullable Host host;

  JoinedPools(String queue, int limit) {
    this.queue = queue;
    this.limit = limit;
  }

  public String queue() {
    return queue;
  }

  /** Joins a pool, and waits until it is served. Returns why it is not by the deadline, or null. */
  public @Nullable BrokerProblem join(String key, long deadline) {
    String name = KeyNames.pool(queue, key);
    Host current;
    synchronized (this) {
      if (!joined.contains(key) && joined.size() >= limit) {
        throw new IllegalStateException(
            "the pod cannot join %s, because it is in %d pools of %s already (maxPools)"
                .formatted(Text.quote(key), limit, queue));
      }
      current = host;
      if (joined.add(key) && current != null) {
        serve(current, key, name);
      }
    }
    return current == null ? null : current.subscription().awaitServing(deadline);
  }

  /** Leaves a pool, and waits until the broker has stopped sending, or until the deadline. */
  public void leave(String key, long deadline) {
    Host current;
    synchronized (this) {
      joined.remove(key);
      PoolQueue pool = served.remove(key);
      if (pool == null) {
        return;
      }
      pool.leave();
      current = requireNonNull(host);
    }
    current.subscription().awaitLeaving(deadline);
  }

  public Set<String> joined() {
    return Set.copyOf(joined);
  }

  boolean contains(String key) {
    return joined.contains(key);
  }

  synchronized List<PoolQueue> queues() {
    return List.copyOf(served.values());
  }

  synchronized void open(ServedQueue shared, Subscription subscription) {
    Host opened = new Host(shared, subscription);
    host = opened;
    joined.forEach(key -> serve(opened, key, KeyNames.pool(queue, key)));
  }

  synchronized void close() {
    host = null;
    served.clear();
  }

  @GuardedBy("this")
  private void serve(Host on, String key, String name) {
    PoolQueue pool = new PoolQueue(on.queue(), name);
    served.put(key, pool);
    on.subscription().add(pool);
  }
}
