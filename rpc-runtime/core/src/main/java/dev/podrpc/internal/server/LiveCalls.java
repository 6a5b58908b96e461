package dev.podrpc.internal.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.podrpc.internal.amqp.consume.CallId;
import dev.podrpc.internal.amqp.consume.ControlQueue;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.wire.ErrorReason;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** The calls of one server that have not ended, so that a control message can find its call. */
final class LiveCalls implements ControlQueue.Listener {
  private static final int MAX_REMEMBERED = 10_000;
  private static final long MAX_REMEMBER_MILLIS = 60_000;

  private final Scheduler scheduler;
  private final Semaphore streamPlaces;

  // Guarded by "this". The pod bounds how many requests it holds.
  private final Map<CallId, ServerCall> calls = new HashMap<>();

  /**
   * Cancellations whose request has not arrived, each with the timer that forgets it. The request
   * may still be in the broker.
   */
  private final Map<CallId, Future<?>> early = new LinkedHashMap<>();

  LiveCalls(Scheduler scheduler, Semaphore streamPlaces) {
    this.streamPlaces = streamPlaces;
    this.scheduler = scheduler;
  }

  /**
   * Takes one of the runtime's places for streams, if the call needs one. {@link #remove} gives it
   * back.
   */
  boolean makeRoomFor(ServerCall call) {
    return !call.method().descriptor().streams() || streamPlaces.tryAcquire();
  }

  /** Ends the streams that are open, with an error. */
  void endStreams() {
    for (ServerCall call : all()) {
      if (call.stream() != null) {
        call.responder()
            .refuse(ErrorReason.POD_CLOSED, "the pod closed before the stream had ended");
      }
    }
  }

  @Override
  public void credited(CallId id, long items, long bytes) {
    ServerCall call = findOrRemember(id, 0);
    ServerStream stream = call == null ? null : call.stream();
    if (stream != null) {
      stream.credit(items, bytes);
    }
  }

  private synchronized List<ServerCall> all() {
    return List.copyOf(calls.values());
  }

  /** Returns false if the call has been cancelled already. */
  synchronized boolean add(ServerCall call) {
    CallId id = call.id();
    if (id == null) {
      return true;
    }
    if (!early.isEmpty() && forget(id)) {
      return false;
    }
    calls.put(id, call);
    return true;
  }

  synchronized void remove(ServerCall call) {
    calls.remove(call.id(), call);
    if (call.method().descriptor().streams()) {
      // A producer that is blocked keeps its thread, and so its place.
      Future<?> unused = call.idle().thenRun(streamPlaces::release);
    }
  }

  @Override
  public void cancelled(CallId id, long millisLeft) {
    ServerCall call = findOrRemember(id, Math.min(millisLeft, MAX_REMEMBER_MILLIS));
    if (call != null) {
      call.cancel();
    }
  }

  private synchronized @Nullable ServerCall findOrRemember(CallId id, long millis) {
    ServerCall call = calls.get(id);
    if (call == null && millis > 0 && !early.containsKey(id)) {
      if (early.size() == MAX_REMEMBERED) {
        forget(early.keySet().iterator().next());
      }
      early.put(
          id, scheduler.at(System.nanoTime() + MILLISECONDS.toNanos(millis), () -> forget(id)));
    }
    return call;
  }

  private synchronized boolean forget(CallId id) {
    Future<?> timer = early.remove(id);
    if (timer != null) {
      timer.cancel(false);
    }
    return timer != null;
  }
}
