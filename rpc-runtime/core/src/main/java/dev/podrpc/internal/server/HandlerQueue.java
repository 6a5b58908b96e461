package dev.podrpc.internal.server;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.amqp.consume.InboundRequest;
import dev.podrpc.internal.thread.BoundedExecutor;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.wire.ErrorReason;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The calls of one queue, from when they are admitted until they end. It limits how many run at
 * once, refuses those that wait too long, and gives up on those that never finish.
 */
final class HandlerQueue {
  private enum Stage {
    WAITING,
    ON_A_THREAD,
    /** The handler has returned a future, or the call was refused. */
    OFF_THREAD
  }

  private final int capacity;
  private final Duration giveUpAfter;
  private final Scheduler scheduler;
  private final LoadShedder shedder = new LoadShedder(System.nanoTime());

  /**
   * Limits unfinished futures. The prefetch alone does not, as some requests are acknowledged
   * early.
   */
  private final ConcurrencyLimit<Entry> unfinished;

  private final MethodLimits<Entry> methodLimits;
  private final BoundedExecutor<Entry> threads;
  private final Runnable removeGauges;
  private final AtomicBoolean checking = new AtomicBoolean();
  private final StuckWatch stuck;
  private volatile boolean closed;

  HandlerQueue(
      String queue,
      boolean perPod,
      ServerOptions options,
      Executor executor,
      Scheduler scheduler,
      ServerMetrics metrics) {
    this.scheduler = scheduler;
    capacity = Math.min(options.handlers(), options.prefetch(perPod));
    giveUpAfter = options.giveUpAfter();
    stuck = new StuckWatch(queue, capacity, giveUpAfter);
    unfinished = new ConcurrencyLimit<>(options.prefetch(perPod));
    threads =
        new BoundedExecutor<>(
            options.handlers(),
            executor,
            entry -> scheduler.inBackground(entry::refuseForLackOfThread),
            options.handlerExecutor() == null);
    methodLimits = new MethodLimits<>(options.prefetch(perPod));
    removeGauges = metrics.watchHandlers(queue, this::activeHandlers, options.handlers());
  }

  /** Takes a call. {@code ended} runs when it ends, in whatever way. */
  void add(ServerCall call, Runnable ended) {
    Entry entry = new Entry(call);
    call.responder()
        .whenFinished(
            () -> {
              ended.run();
              remove(entry);
            });
    call.whenCancelled(() -> scheduler.inBackground(entry::dropIfCancelled));
    call.whenStreaming(() -> freeHandler(entry));
    if (entry.dropIfCancelled() || entry.shedIfLate(entry.arrivedAt)) {
      return;
    }
    if (entry.limit == null || entry.limit.places().enter(entry)) {
      enter(entry);
    } else if (entry.ended) {
      remove(entry);
    } else if (entry.inbound.wantsReply()
        && methodLimits.isCrowded()
        && !entry.inbound.leavePrefetch()) {
      entry.refuse(
          ErrorReason.OVERLOADED,
          "the method is at its limit (maxConcurrency), so the request did not run");
    }
    startChecking();
  }

  private void enter(Entry entry) {
    if (unfinished.enter(entry)) {
      threads.submit(entry);
    }
    if (entry.ended) { // It ended on another thread, which did not find it here.
      remove(entry);
    }
  }

  /** Why no handler is coming free, or null if they are not all stuck. */
  @Nullable String stuck() {
    return stuck.reason();
  }

  /** Starts no more handlers. The broker has taken their requests back. */
  void close() {
    closed = true;
    threads.removeIf(entry -> true);
    removeGauges.run();
  }

  private void remove(Entry entry) {
    entry.ended = true;
    freeHandler(entry);
    MethodLimits.Limit<Entry> limit = entry.limit;
    if (limit == null) {
      return;
    }
    Runnable leave =
        () -> {
          Entry sibling = limit.places().leave(entry);
          if (sibling != null && !closed) {
            enter(sibling);
          }
        };
    if (entry.call.idle().isDone()) {
      leave.run();
    } else {
      // The caller has gone, but the work that the limit is for goes on.
      Future<?> timer = scheduler.at(System.nanoTime() + giveUpAfter.toNanos(), leave);
      Future<?> unused =
          entry
              .call
              .idle()
              .thenRun(
                  () -> {
                    timer.cancel(false);
                    leave.run();
                  });
    }
  }

  private void freeHandler(Entry entry) {
    if (unfinished.size() >= capacity) {
      shedder.sawBusy(System.nanoTime());
    }
    if (!entry.started) {
      threads.remove(entry);
    }
    Entry next = unfinished.leave(entry);
    if (next != null && !closed) {
      threads.submit(next);
    }
  }

  /** A handler counts until it has returned and its future has completed. */
  private long activeHandlers() {
    Stream<Entry> futures = unfinished.calls().stream().filter(entry -> entry.started);
    return Stream.concat(futures, threads.running().stream()).distinct().count();
  }

  private void startChecking() {
    if (!checking.get() && !closed && checking.compareAndSet(false, true)) {
      Future<?> unused =
          scheduler.at(
              System.nanoTime() + LoadShedder.CHECK_NANOS,
              () -> scheduler.inBackground(this::check));
    }
  }

  /**
   * Runs every few milliseconds while there are calls, so that it works even when no handler is
   * free.
   */
  private void check() {
    try {
      long now = System.nanoTime();
      if (unfinished.size() >= capacity) {
        shedder.sawBusy(now);
      }
      for (Entry entry : unfinished.calls()) {
        entry.check(now);
      }
      for (Entry entry : methodLimits.waiting()) {
        requireNonNull(entry.limit).shedder().sawBusy(now);
        entry.check(now);
      }
      stuck.update(threads.running().stream().filter(entry -> entry.isStuck(now)).count());
    } finally {
      checking.set(false);
      if (stuck.reason() != null
          || unfinished.size() > 0
          || !methodLimits.waiting().isEmpty()
          || !threads.running().isEmpty()) {
        startChecking();
      }
    }
  }

  /** One call's place in this queue. */
  private final class Entry implements Runnable {
    private final ServerCall call;
    private final InboundRequest inbound;
    private final MethodLimits.@Nullable Limit<Entry> limit;
    private final long arrivedAt = System.nanoTime();
    private final AtomicReference<Stage> stage = new AtomicReference<>(Stage.WAITING);
    private volatile long startedAt;
    private volatile boolean started;
    private volatile boolean ended;

    Entry(ServerCall call) {
      this.call = call;
      this.inbound = call.inbound();
      limit = methodLimits.of(call.method());
    }

    @Override
    public void run() {
      startedAt = System.nanoTime();
      if (!dropIfCancelled()
          && !shedIfLate(startedAt)
          && stage.compareAndSet(Stage.WAITING, Stage.ON_A_THREAD)) {
        started = true;
        try {
          call.run();
        } finally {
          stage.set(Stage.OFF_THREAD);
          dropIfCancelled();
        }
      }
    }

    /**
     * Ends a cancelled call, unless its handler is on a thread. Returns whether the call has been
     * cancelled.
     */
    boolean dropIfCancelled() {
      boolean cancelled = call.responder().isCancelled();
      if (cancelled && (skip() || stage.get() == Stage.OFF_THREAD)) {
        call.responder().abandon();
      }
      return cancelled;
    }

    void check(long now) {
      if (!started) {
        shedIfLate(now);
      } else if (!ended && inbound.wantsReply() && now - givesUpAt() > 0) {
        call.lifetime().cancel();
        if (inbound.deadline().isEmpty()) {
          call.responder()
              .refuseAndLog(
                  ErrorReason.GAVE_UP,
                  "the handler did not finish within "
                      + giveUpAfter
                      + " (giveUpAfter), and may still be running");
        } else if (stage.get() == Stage.OFF_THREAD) {
          // A blocked handler keeps its place in the prefetch, so that the pod is sent less work.
          call.responder().abandon();
        }
      }
    }

    boolean isStuck(long now) {
      return started
          && (inbound.wantsReply()
              ? stuck.isOverdue(givesUpAt(), now)
              : stuck.holdsUpOthers(startedAt, now));
    }

    /** Refuses the call if it should not be started any more, and returns whether it should not. */
    boolean shedIfLate(long now) {
      LoadShedder.Decision decision = decide(now);
      if (decision == LoadShedder.Decision.EXPIRED) {
        refuse(ErrorReason.REQUEST_EXPIRED, "the request's time ran out before it was started");
      } else if (decision == LoadShedder.Decision.REFUSE) {
        refuse(ErrorReason.OVERLOADED, "the pod is overloaded, so the request did not run");
      }
      return decision != LoadShedder.Decision.RUN;
    }

    void refuseForLackOfThread() {
      refuse(ErrorReason.OVERLOADED, "the pod has no thread for the request, which did not run");
    }

    private LoadShedder.Decision decide(long now) {
      if (!inbound.wantsReply() && inbound.deadline().isEmpty()) {
        return LoadShedder.Decision.RUN;
      }
      if (inbound.wantsReply() && inbound.isOrphaned()) {
        return LoadShedder.Decision.EXPIRED;
      }
      // A stuck pod does not shed, since its callers' breakers should open.
      if (inbound.deadline().isEmpty() || stuck.reason() != null) {
        return now - givesUpAt() >= 0 ? LoadShedder.Decision.EXPIRED : LoadShedder.Decision.RUN;
      }
      return (limit == null ? shedder : limit.shedder())
          .decide(inbound.sentAt(), givesUpAt(), call.method().typical().nanos(), now);
    }

    void refuse(ErrorReason reason, String message) {
      if (skip()) {
        stuck.requestRefused();
        call.responder().refuse(reason, message);
      }
    }

    /**
     * Makes sure that the handler never starts. Returns false if it has started, or has been
     * skipped already.
     */
    private boolean skip() {
      return stage.compareAndSet(Stage.WAITING, Stage.OFF_THREAD) && call.idle().complete(true);
    }

    private long givesUpAt() {
      return inbound.deadline().orElse(arrivedAt + giveUpAfter.toNanos());
    }
  }
}
