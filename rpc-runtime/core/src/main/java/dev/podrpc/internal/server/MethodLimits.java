package dev.podrpc.internal.server;

import dev.podrpc.internal.contract.MethodDescriptor;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Holds back the calls of methods that are at their own limit. A few may keep their place in the
 * prefetch while they wait. The rest give it up, so that other methods still get requests.
 */
final class MethodLimits<T> {
  /** One method's places, and its own view of overload. */
  record Limit<T>(ConcurrencyLimit<T> places, LoadShedder shedder) {}

  private final int maxInPrefetch;

  // The contracts bound this map.
  private final Map<MethodDescriptor, Limit<T>> limits = new ConcurrentHashMap<>();

  MethodLimits(int prefetch) {
    maxInPrefetch = prefetch / 8;
  }

  /** Returns null for a method that has no limit of its own. */
  @Nullable Limit<T> of(ServerMethod method) {
    return method.maxConcurrency() == 0
        ? null
        : limits.computeIfAbsent(
            method.descriptor(),
            absent ->
                new Limit<>(
                    new ConcurrencyLimit<>(method.maxConcurrency()),
                    new LoadShedder(System.nanoTime())));
  }

  /** Whether one more waiting call has to give up its place in the prefetch. */
  boolean isCrowded() {
    return limits.values().stream().mapToInt(limit -> limit.places().waitingCount()).sum()
        > maxInPrefetch;
  }

  List<T> waiting() {
    return limits.values().stream().flatMap(limit -> limit.places().waiting().stream()).toList();
  }
}
