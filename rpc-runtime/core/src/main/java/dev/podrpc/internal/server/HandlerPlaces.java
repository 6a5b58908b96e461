package dev.podrpc.internal.server;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.podrpc.internal.transport.PodMemory;
import java.util.concurrent.Semaphore;
import java.util.function.BiConsumer;

/**
 * What the calls of one queue need in order to run: a thread, a place among the unfinished calls,
 * memory, and for some methods a place within {@code maxConcurrency} or {@code maxStreams}, or the
 * leave of {@code acceptWhile}.
 */
final class HandlerPlaces {
  private final int maxThreads;
  private final int maxUnfinished;
  private final ServerCall.Shared shared;
  private final PodMemory memory;
  private final Runnable freed;
  private final Semaphore streams;

  /** How many calls have a place within a {@code maxConcurrency}. */
  @GuardedBy("this")
  private int limited;

  @GuardedBy("this")
  private int threads;

  @GuardedBy("this")
  private int unfinished;

  /**
   * {@code streams} is shared with the runtime's other queues. {@code freed} runs whenever a call
   * may be able to start.
   */
  HandlerPlaces(
      int maxThreads,
      int maxUnfinished,
      ServerCall.Shared shared,
      Semaphore streams,
      Runnable freed) {
    this.maxThreads = maxThreads;
    this.maxUnfinished = maxUnfinished;
    this.shared = shared;
    this.freed = freed;
    this.memory = shared.memory();
    this.streams = streams;
  }

  /** Takes all that a call needs, or nothing. If it returns true, {@link #handTo} must follow. */
  synchronized boolean tryTake(ServerCall call) {
    ServerMethod method = call.method();
    int bytes = call.exchange().request().length;
    if (threads == maxThreads
        || unfinished == maxUnfinished
        || isAtMaxConcurrency(method)
        || !method.hasRoomForKey()
        || (method.descriptor().takesStream() && shared.windows().isFull())
        || !method.gate().isOpen(shared, freed)
        || !memory.tryRun(bytes)) {
      return false;
    }
    if (method.descriptor().hasStream() && !streams.tryAcquire()) {
      memory.stopRunning(bytes);
      return false;
    }
    if (method.maxConcurrency() > 0 && !method.places().tryAcquire()) {
      streams.release(method.descriptor().hasStream() ? 1 : 0);
      memory.stopRunning(bytes);
      return false;
    }
    if (method.gate().hasConditions()) {

      Runnable endHeadStart = method.gate().pass(shared.scheduler(), freed);
      call.hold(Holds.Until.RESULT_IS_READY, () -> shared.scheduler().inBackground(endHeadStart));
    }
    threads++;
    unfinished++;
    if (method.maxConcurrency() > 0) {
      limited++;
    }
    return true;
  }

  /** Adds what was taken to the call's holds. */
  void handTo(ServerCall call) {
    ServerMethod method = call.method();
    int bytes = call.exchange().request().length;
    BiConsumer<Holds.Until, Runnable> hold =
        (until, release) ->
            call.hold(
                until,
                () -> {
                  release.run();
                  freed.run();
                });
    hold.accept(Holds.Until.THREAD_IS_FREE, this::freeThread);
    hold.accept(Holds.Until.RESULT_IS_READY, this::finish);
    if (bytes > PodMemory.SMALL_BYTES) {
      hold.accept(Holds.Until.CALL_ENDS, () -> memory.stopRunning(bytes));
    }
    if (method.maxConcurrency() > 0) {
      hold.accept(Holds.Until.WORK_IS_GIVEN_UP, () -> leave(method));
    }
    if (method.descriptor().hasStream()) {
      hold.accept(Holds.Until.WORK_STOPS, streams::release);
    }
  }

  /** Whether a method could not start even with a free handler. */
  synchronized boolean isAtOwnLimit(ServerMethod method) {
    return isAtMaxConcurrency(method)
        || method.gate().isShut()
        || !method.hasRoomForKey()
        || (method.descriptor().hasStream() && streams.availablePermits() == 0);
  }

  private static boolean isAtMaxConcurrency(ServerMethod method) {
    return method.maxConcurrency() > 0 && method.places().availablePermits() == 0;
  }

  /** A handler counts until it has returned and its future has completed. */
  synchronized int activeHandlers() {
    return Math.max(threads, unfinished);
  }

  /** How many places are taken, of all kinds. */
  synchronized long taken() {
    return (long) threads + unfinished + limited;
  }

  private synchronized void freeThread() {
    threads--;
  }

  private synchronized void finish() {
    unfinished--;
  }

  private synchronized void leave(ServerMethod method) {
    limited--;
    method.places().release();
  }
}
