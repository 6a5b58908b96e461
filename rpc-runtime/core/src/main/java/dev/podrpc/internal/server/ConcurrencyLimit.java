package dev.podrpc.internal.server;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lets a limited number of calls hold a place at once. The others wait for a place, in order. */
final class ConcurrencyLimit<T> {
  private final int limit;

  // Guarded by "this". The consumer bounds how many requests a pod has taken.
  private final Set<T> holders = new HashSet<>();
  private final Set<T> waiting = new LinkedHashSet<>();

  ConcurrencyLimit(int limit) {
    this.limit = limit;
  }

  /** Returns true if the call has a place, and false if it waits for one. */
  synchronized boolean enter(T call) {
    boolean hasPlace = holders.size() < limit;
    (hasPlace ? holders : waiting).add(call);
    return hasPlace;
  }

  /** Removes a call. If that frees a place for a waiting call, returns that call. */
  synchronized @Nullable T leave(T call) {
    if (!holders.remove(call) || waiting.isEmpty()) {
      waiting.remove(call);
      return null;
    }
    T next = waiting.iterator().next();
    waiting.remove(next);
    holders.add(next);
    return next;
  }

  synchronized int waitingCount() {
    return waiting.size();
  }

  synchronized List<T> waiting() {
    return List.copyOf(waiting);
  }

  synchronized int size() {
    return holders.size() + waiting.size();
  }

  /** All the calls that have a place or wait for one. */
  synchronized List<T> calls() {
    List<T> all = new ArrayList<>(holders);
    all.addAll(waiting);
    return all;
  }
}
