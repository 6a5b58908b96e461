package dev.podrpc.internal.server;

import dev.podrpc.internal.contract.MethodDescriptor;
import dev.podrpc.internal.thread.BoundedExecutor;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.transport.ServerExchange;
import dev.podrpc.internal.wire.ErrorReason;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Gets the calls of one queue to a handler's thread, and keeps their time. It refuses those that
 * wait too long, and tells those that have started when they are overdue. It changes a call only by
 * asking the call.
 */
final class HandlerQueue {
  private final Scheduler scheduler;
  private final int prefetch;
  private final HandlerPlaces places;
  private final BoundedExecutor<Start> threads;
  private final LoadShedder shedder;
  private final StuckWatch stuck;
  private final AtomicBoolean checking = new AtomicBoolean();

  // The contracts bound this map. A method that has a limit has its own view of overload.
  private final Map<MethodDescriptor, LoadShedder> methodShedders = new ConcurrentHashMap<>();

  /** The calls that have not ended, apart from streams that have had an item. */
  private final Set<ServerCall> timed = ConcurrentHashMap.newKeySet();

  private final Set<ServerCall> onThreads = ConcurrentHashMap.newKeySet();

  HandlerQueue(Address queue, ServerOptions options, Executor executor, Scheduler scheduler) {
    this.scheduler = scheduler;
    prefetch = options.prefetch(queue.isPerPod());
    // The prefetch alone does not limit unfinished futures, as some requests step aside.
    places = new HandlerPlaces(options.handlers(), prefetch, this::submit);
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
    shedder = new LoadShedder(scheduler.now());
    stuck =
        new StuckWatch(
            queue.queue(),
            Math.min(options.handlers(), prefetch),
            options.giveUpAfter(),
            scheduler.now());
  }

  void add(ServerCall call) {
    if (shedIfLate(call, scheduler.now())) {
      return;
    }
    timed.add(call);
    call.hold(Holds.Until.CALL_ENDS, () -> timed.remove(call));
    // A few may wait for their method's limit. The rest step aside, so that other methods get
    // requests.
    if (places.add(call)
        && call.exchange().wantsReply()
        && places.heldBack() > prefetch / 8
        && !call.exchange().stepAside()) {
      refuse(
          call,
          ErrorReason.OVERLOADED,
          "the method is at its limit (maxConcurrency), so the request did not run");
    }
    if (places.isFull()) {
      shedder.sawBusy(scheduler.now());
    }
    startChecking();
  }

  HandlerPlaces places() {
    return places;
  }

  /** Why no handler is coming free, or null if they are not all stuck. */
  @Nullable String stuck() {
    return stuck.reason();
  }

  private void submit(ServerCall call) {
    Start start = new Start(call);
    threads.submit(start);
    call.hold(Holds.Until.THREAD_IS_FREE, start::withdraw);
  }

  private void startChecking() {
    if (!checking.get() && checking.compareAndSet(false, true)) {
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
      if (places.isFull()) {
        shedder.sawBusy(now);
      }
      timed.forEach(call -> check(call, now));
      stuck.update(onThreads.stream().filter(call -> isStuck(call, now)).count());
    } finally {
      checking.set(false);
      if (stuck.reason() != null || !timed.isEmpty() || !onThreads.isEmpty()) {
        startChecking();
      }
    }
  }

  private void check(ServerCall call, long now) {
    ServerCall.State state = call.state();
    if (state == ServerCall.State.WAITING) {
      if (call.method().maxConcurrency() > 0 && places.isAtLimit(call.method())) {
        shedderOf(call.method()).sawBusy(now);
      }
      shedIfLate(call, now);
    } else if (state == ServerCall.State.STREAMING && call.lifetime().remaining().isEmpty()) {
      timed.remove(call);
    } else if (call.exchange().wantsReply() && now - call.givesUpAt() > 0) {
      call.onOverdue();
    }
  }

  private boolean isStuck(ServerCall call, long now) {
    return call.state() != ServerCall.State.WAITING
        && (call.exchange().wantsReply()
            ? stuck.isOverdue(call.givesUpAt(), now)
            : stuck.holdsUpOthers(call.startedAt(), now));
  }

  /** Refuses a call if it should not be started any more, and returns whether it should not. */
  private boolean shedIfLate(ServerCall call, long now) {
    LoadShedder.Decision decision = decide(call, now);
    if (decision == LoadShedder.Decision.EXPIRED) {
      refuse(call, ErrorReason.REQUEST_EXPIRED, "the request's time ran out before it was started");
    } else if (decision == LoadShedder.Decision.REFUSE) {
      refuse(call, ErrorReason.OVERLOADED, "the pod is overloaded, so the request did not run");
    }
    return decision != LoadShedder.Decision.RUN;
  }

  private LoadShedder.Decision decide(ServerCall call, long now) {
    ServerExchange exchange = call.exchange();
    if (!exchange.wantsReply() && exchange.deadline().isEmpty()) {
      return LoadShedder.Decision.RUN;
    }
    if (exchange.wantsReply() && exchange.isOrphaned()) {
      return LoadShedder.Decision.EXPIRED;
    }
    // A stuck pod does not shed, since its callers' breakers should open.
    if (exchange.deadline().isEmpty() || stuck.reason() != null) {
      return now - call.givesUpAt() >= 0 ? LoadShedder.Decision.EXPIRED : LoadShedder.Decision.RUN;
    }
    return shedderOf(call.method())
        .decide(exchange.sentAt(), call.givesUpAt(), call.method().typical().nanos(), now);
  }

  private LoadShedder shedderOf(ServerMethod method) {
    return method.maxConcurrency() == 0
        ? shedder
        : methodShedders.computeIfAbsent(
            method.descriptor(), absent -> new LoadShedder(scheduler.now()));
  }

  private void refuse(ServerCall call, ErrorReason reason, String message) {
    if (call.refuse(reason, message)) {
      stuck.requestRefused(scheduler.now());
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
      if (!shedIfLate(call, scheduler.now())) {
        onThreads.add(call);
        try {
          call.run();
        } finally {
          onThreads.remove(call);
        }
      }
    }

    void withdraw() {
      if (!hasThread) {
        threads.remove(this);
      }
    }
  }
}
