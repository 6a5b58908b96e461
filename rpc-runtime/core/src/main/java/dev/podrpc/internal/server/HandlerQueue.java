package dev.podrpc.internal.server;

import dev.podrpc.internal.thread.BoundedExecutor;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.transport.ServerExchange;
import dev.podrpc.internal.wire.ErrorReason;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Gets the calls of one queue, and of its pools, to a handler's thread, and keeps their time. It
 * refuses those that have waited too long, and tells those that have started when they are overdue.
 * It changes a call only by asking the call.
 */
final class HandlerQueue {
  private final Scheduler scheduler;
  private final boolean isShared;
  private final HandlerPlaces places;
  private final WaitingCalls waiting;
  private final ServerOptions options;
  private final BoundedExecutor<Start> threads;
  private final Executor streamThreads;
  private final StuckWatch stuck;
  private final RecentActivity activity;
  private final AtomicBoolean checking = new AtomicBoolean();

  /** The calls that have not ended, apart from streams that have had an item. */
  private final Set<ServerCall> timed = ConcurrentHashMap.newKeySet();

  private volatile boolean isClosing;
  private volatile boolean isClosed;

  HandlerQueue(Address queue, ServedQueue.Shared shared, Executor executor) {
    options = shared.calls().options();
    scheduler = shared.calls().scheduler();
    isShared = !queue.isPerPod();
    activity = new RecentActivity(scheduler);
    streamThreads = shared.calls().streamThreads();
    int maxUnfinished = options.maxUnfinished(queue.isPerPod());
    places =
        new HandlerPlaces(
            options.handlers(),
            maxUnfinished,
            shared.calls(),
            shared.streamPlaces(),
            this::startNext);
    waiting = new WaitingCalls(places, scheduler);

    threads =
        new BoundedExecutor<>(
            options.handlers(),
            executor,
            start ->
                scheduler.inBackground(
                    () ->
                        refuse(
                            start.call,
                            ErrorReason.OVERLOADED,
                            "the pod has no thread for the request, which did not run")),
            options.handlerExecutor() == null);
    stuck =
        new StuckWatch(
            queue.queue(),
            Math.min(options.handlers(), maxUnfinished),
            options.giveUpAfter(),
            scheduler);
  }

  /** Each queue that calls come from has its own prefetch, and so its own spillway. */
  Spillway newSpillway(Address queue) {
    return new Spillway(
        queue,
        waiting,
        places,
        options.handlers(),
        options.prefetch(queue.isPerPod()),
        scheduler.now(),
        this::startOrWait);
  }

  void add(ServerCall call) {
    Spillway spillway = call.spillway();
    long now = scheduler.now();
    if (shedIfLate(call, false, now)) {
      return;
    }
    timed.add(call);
    call.hold(
        Holds.Until.CALL_ENDS,
        () -> {
          timed.remove(call);
          stuck.ended(call);
        });
    spillway.count(call);
    if (isClosing && isShared && !spillway.queue().isPool()) {
      spillway.giveBack(call);
    } else if (!startOrWait(call) && !call.method().isQuick()) {
      spillway.relieve(now);
    }
    startChecking();
  }

  RecentActivity activity() {
    return activity;
  }

  HandlerPlaces places() {
    return places;
  }

  /** Why no handler is coming free, or null if they are not all stuck. */
  @Nullable String stuck() {
    return stuck.reason();
  }

  /** Gives back the calls that another pod could run. The others still start. */
  void beginClosing() {
    isClosing = true;
    if (isShared) {
      giveBackAll(scheduler.now());
    }
  }

  /** Starts no more calls. */
  void close() {
    isClosed = true;
  }

  private void giveBackAll(long now) {
    waiting.lastFirst(now).stream()
        .flatMap(List::stream)
        .forEach(call -> call.spillway().giveBackWaiting(call, now));
  }

  private boolean startOrWait(ServerCall call) {
    if (!isClosed && waiting.takePlacesOrWait(call)) {
      start(call);
      return true;
    }
    call.hold(Holds.Until.CALL_ENDS, () -> waiting.remove(call));
    startNext();
    return false;
  }

  private void startNext() {
    for (ServerCall call; !isClosed && (call = waiting.takeNext()) != null; ) {
      start(call);
    }
  }

  private void start(ServerCall call) {
    places.handTo(call);
    Start start = new Start(call);
    threads.submit(start);
    call.hold(Holds.Until.THREAD_IS_FREE, start::withdraw);
  }

  private void startChecking() {
    if (!checking.get() && !isClosed && checking.compareAndSet(false, true)) {
      Future<?> unused =
          scheduler.at(
              scheduler.now() + LoadShedder.CHECK_NANOS, () -> scheduler.inBackground(this::check));
    }
  }

  /**
   * Runs every few milliseconds while there are calls, so that it works even when no handler is
   * free.
   */
  private void check() {
    try {
      long now = scheduler.now();
      startNext(); // Memory and the places of streams are also freed by other queues.
      timed.forEach(call -> check(call, now));
      stuck.update(now);
      if (isShared && (isClosing || stuck.reason() != null)) {
        giveBackAll(now);
      }
      timed.stream()
          .filter(call -> call.state() == ServerCall.State.WAITING)
          .map(ServerCall::spillway)
          .distinct()
          .forEach(spillway -> spillway.relieve(now));
    } finally {
      checking.set(false);
      if (!timed.isEmpty() || !stuck.isIdle()) {
        startChecking();
      }
    }
  }

  private void check(ServerCall call, long now) {
    switch (call.state()) {
      case WAITING -> {
        if (!shedIfLate(call, true, now)) {
          call.spillway().offer(call, now);
        }
      }
      case RUNNING, AWAITING_RESULT, STREAMING -> {
        if (call.hasResult()) {
          timed.remove(call);
          stuck.succeeded(call.method());
        } else if (call.isAwaited() && now - call.givesUpAt() > 0) {
          call.onOverdue();
        }
      }
      case LEAVING, ENDED -> {}
    }
  }

  /** Refuses a call if it should not be started any more, and returns whether it should not. */
  private boolean shedIfLate(ServerCall call, boolean mustWait, long now) {
    LoadShedder.Decision decision = decide(call, mustWait, now);
    if (decision == LoadShedder.Decision.EXPIRED) {
      refuse(call, ErrorReason.REQUEST_EXPIRED, "the request's time ran out before it was started");
    } else if (decision == LoadShedder.Decision.REFUSE) {
      String limit =
          !call.method().hasRoomForKey()
              ? " (maxKeys)"
              : call.method().gate().isShut()
                  ? " (acceptWhile)"
                  : call.method().descriptor().hasStream()
                      ? " (maxStreams or maxConcurrency)"
                      : " (maxConcurrency)";
      refuse(
          call,
          ErrorReason.OVERLOADED,
          "no pod had room in time"
              + (places.isAtOwnLimit(call.method()) ? limit : "")
              + ", so the request did not run");
    }
    return decision != LoadShedder.Decision.RUN;
  }

  private LoadShedder.Decision decide(ServerCall call, boolean mustWait, long now) {
    ServerExchange exchange = call.exchange();
    if (!exchange.wantsReply() && exchange.deadline().isEmpty()) {
      return LoadShedder.Decision.RUN;
    }
    if (exchange.wantsReply() && exchange.isOrphaned()) {
      return LoadShedder.Decision.EXPIRED;
    }
    // A stuck pod does not shed, since its callers' breakers should open.
    if (exchange.deadline().isEmpty()
        || now - exchange.sentAt() <= LoadShedder.CHECK_NANOS
        || stuck.reason() != null) {
      return now - call.givesUpAt() >= 0 ? LoadShedder.Decision.EXPIRED : LoadShedder.Decision.RUN;
    }
    return waiting
        .shedderOf(call)
        .decide(
            exchange.sentAt(), call.givesUpAt(), call.method().typical().nanos(), mustWait, now);
  }

  private void refuse(ServerCall call, ErrorReason reason, String message) {
    if (call.refuse(reason, message)) {
      stuck.requestRefused();
      if (reason == ErrorReason.OVERLOADED) {
        activity.onRefused(scheduler.now());
      }
    }
  }

  /** The task that runs one call's handler. */
  private final class Start implements Runnable {
    private final ServerCall call;
    private volatile boolean hasThread;

    Start(ServerCall call) {
      this.call = call;
    }

    @Override
    public void run() {
      hasThread = true;
      long now = scheduler.now();
      if (shedIfLate(call, false, now)) {
        return;
      }
      activity.onStarted(now);
      call.hold(Holds.Until.RESULT_IS_READY, () -> activity.onResult(now, scheduler.now()));
      if (call.method().descriptor().takesStream()) {
        // It may block on its input for as long as the stream lasts.
        streamThreads.execute(() -> stuck.run(call));
      } else {
        stuck.run(call);
      }
    }

    void withdraw() {
      if (!hasThread) {
        threads.remove(this);
      }
    }
  }
}
