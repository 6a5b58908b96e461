package dev.podrpc.internal.server;

import dev.podrpc.internal.thread.Scheduler;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;

/**
 * The keys and the pools of a runtime, by their shared queues. They can be asked for before
 * serving.
 */
public final class KeyTables {
  private final KeyOptions options;
  private final Scheduler scheduler;
  private final Executor actions;

  // The program's contracts bound these maps.
  private final Map<String, OwnedKeys> keys = new ConcurrentHashMap<>();
  private final Map<String, JoinedPools> pools = new ConcurrentHashMap<>();

  KeyTables(KeyOptions options, Scheduler scheduler, Executor actions) {
    this.options = options;
    this.scheduler = scheduler;
    this.actions = actions;
  }

  public OwnedKeys keys(String queue) {
    return keys.computeIfAbsent(queue, absent -> new OwnedKeys(queue, options, scheduler, actions));
  }

  public JoinedPools pools(String queue) {
    return pools.computeIfAbsent(queue, absent -> new JoinedPools(queue, options.maxPools()));
  }
}
