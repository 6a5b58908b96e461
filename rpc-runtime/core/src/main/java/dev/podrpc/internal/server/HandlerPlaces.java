package dev.podrpc.internal.server;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.podrpc.internal.contract.MethodDescriptor;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The places that the calls of one queue need in order to run, and the calls that wait for them. A
 * call needs a thread, a place among the unfinished calls, and a place within its method's limit.
 */
final class HandlerPlaces {
  /** The calls that wait behind one limit, oldest first. */
  private static final class Line {
    final int limit;
    final Map<ServerCall, Long> waiting = new LinkedHashMap<>();
    int taken;

    Line(int limit) {
      this.limit = limit;
    }

    int beyondLimit() {
      return Math.max(0, taken + waiting.size() - limit);
    }
  }

  private final int maxThreads;
  private final int maxUnfinished;
  private final Consumer<ServerCall> start;

  @GuardedBy("this")
  private final Line unlimited = new Line(Integer.MAX_VALUE);

  // The contracts bound this map, and the transport bounds the calls.
  @GuardedBy("this")
  private final Map<MethodDescriptor, Line> limited = new HashMap<>();

  @GuardedBy("this")
  private int threads;

  @GuardedBy("this")
  private int unfinished;

  @GuardedBy("this")
  private long arrivals;

  @GuardedBy("this")
  private boolean closed;

  /** {@code start} is given each call once it has its places. It must not block. */
  HandlerPlaces(int maxThreads, int maxUnfinished, Consumer<ServerCall> start) {
    this.maxThreads = maxThreads;
    this.maxUnfinished = maxUnfinished;
    this.start = start;
  }

  /** Adds a call. Returns whether its method's limit holds it back. */
  boolean add(ServerCall call) {
    Line line;
    boolean isHeldBack;
    synchronized (this) {
      int limit = call.method().maxConcurrency();
      line =
          limit == 0
              ? unlimited
              : limited.computeIfAbsent(call.method().descriptor(), absent -> new Line(limit));
      line.waiting.put(call, arrivals++);
      isHeldBack = line.beyondLimit() > 0;
    }
    call.hold(Holds.Until.CALL_ENDS, () -> leave(line, call));
    startNext();
    return isHeldBack;
  }

  /** How many calls the limits of their methods hold back. */
  synchronized int heldBack() {
    return limited.values().stream().mapToInt(Line::beyondLimit).sum();
  }

  synchronized boolean isAtLimit(ServerMethod method) {
    Line line = limited.get(method.descriptor());
    return line != null && line.beyondLimit() > 0;
  }

  /** Whether a call that arrived now would have to wait. */
  synchronized boolean isFull() {
    return unfinished + unlimited.waiting.size() >= Math.min(maxThreads, maxUnfinished);
  }

  /** A handler counts until it has returned and its future has completed. */
  synchronized int activeHandlers() {
    return Math.max(threads, unfinished);
  }

  /** How many places are taken, of all kinds. */
  synchronized long taken() {
    return (long) threads
        + unfinished
        + limited.values().stream().mapToInt(line -> line.taken).sum();
  }

  /** Starts no more calls. */
  synchronized void close() {
    closed = true;
  }

  private synchronized void leave(Line line, ServerCall call) {
    line.waiting.remove(call);
  }

  private void startNext() {
    while (true) {
      Line line;
      ServerCall call;
      synchronized (this) {
        line = nextLine();
        if (line == null) {
          return;
        }
        call = line.waiting.keySet().iterator().next();
        line.waiting.remove(call);
        line.taken += call.method().maxConcurrency() > 0 ? 1 : 0;
        threads++;
        unfinished++;
      }
      call.hold(Holds.Until.THREAD_IS_FREE, () -> giveBack(1, 0, null));
      call.hold(Holds.Until.RESULT_IS_READY, () -> giveBack(0, 1, null));
      if (call.method().maxConcurrency() > 0) {
        call.hold(Holds.Until.WORK_IS_GIVEN_UP, () -> giveBack(0, 0, line));
      }
      start.accept(call);
    }
  }

  private void giveBack(int thread, int place, @Nullable Line line) {
    synchronized (this) {
      threads -= thread;
      unfinished -= place;
      if (line != null) {
        line.taken--;
      }
      if (nextLine() == null) {
        return;
      }
    }
    startNext();
  }

  /** The line of the oldest call that can start now, if there is one. */
  @GuardedBy("this")
  private @Nullable Line nextLine() {
    if (closed || threads == maxThreads || unfinished == maxUnfinished) {
      return null;
    }
    Line best = unlimited.waiting.isEmpty() ? null : unlimited;
    for (Line line : limited.values()) {
      if (!line.waiting.isEmpty()
          && line.taken < line.limit
          && (best == null || arrivalOfFirst(line) < arrivalOfFirst(best))) {
        best = line;
      }
    }
    return best;
  }

  private static long arrivalOfFirst(Line line) {
    return line.waiting.values().iterator().next();
  }
}
