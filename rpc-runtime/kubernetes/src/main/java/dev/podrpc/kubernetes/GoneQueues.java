package dev.podrpc.kubernetes;

import dev.podrpc.RpcTarget;
import dev.podrpc.TargetControl;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;

/**
 * The holds on the queues of pods that are gone, bounded in age and number because the runtime
 * keeps a hold until it is released. It is not thread-safe.
 */
final class GoneQueues {
  record Limits(Duration age, int count, LongSupplier clock) {}

  private final TargetControl control;
  private final Limits limits;
  private final Map<RpcTarget, Long> heldSince = new LinkedHashMap<>();

  GoneQueues(TargetControl control, Limits limits) {
    this.control = control;
    this.limits = limits;
  }

  void hold(RpcTarget queue, String reason) {
    if (heldSince.putIfAbsent(queue, limits.clock().getAsLong()) == null) {
      if (heldSince.size() > limits.count()) {
        release(heldSince.keySet().iterator().next());
      }
      control.holdOpen(queue, reason);
    }
  }

  boolean holds(RpcTarget queue) {
    return heldSince.containsKey(queue);
  }

  boolean isEmpty() {
    return heldSince.isEmpty();
  }

  void release(RpcTarget queue) {
    if (heldSince.remove(queue) != null) {
      control.release(queue);
    }
  }

  void releaseExpired() {
    long now = limits.clock().getAsLong();
    heldSince.entrySet().stream()
        .filter(hold -> Duration.ofNanos(now - hold.getValue()).compareTo(limits.age()) >= 0)
        .map(Map.Entry::getKey)
        .toList()
        .forEach(this::release);
  }

  void releaseAll() {
    List.copyOf(heldSince.keySet()).forEach(this::release);
  }
}
