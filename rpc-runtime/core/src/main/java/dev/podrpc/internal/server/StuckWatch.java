package dev.podrpc.internal.server;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.internal.thread.Scheduler;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Decides whether a queue is stuck: whether it has as much overdue work as it has handlers. That
 * counts handlers that have not returned, futures that have not completed, and streams that never
 * had an item.
 */
final class StuckWatch {
  private static final Logger log = LoggerFactory.getLogger(StuckWatch.class);

  /** Work that is this far past its deadline is not just a little slow. */
  private static final long OVERDUE_NANOS = SECONDS.toNanos(1);

  /** Work with no thread may never be seen to stop, so after this long the pod tries again. */
  private static final long FORGET_NANOS = SECONDS.toNanos(30);

  /** Work that outlives its call, and is not on a handler's thread. */
  private static final class Abandoned {
    final ServerMethod method;
    final long deadline;
    final boolean hasThread;

    Abandoned(ServerCall call) {
      method = call.method();
      deadline = call.givesUpAt();
      hasThread = call.returnedBlockingStream();
    }
  }

  private final String queue;
  private final int handlers;
  private final Duration giveUpAfter;
  private final Scheduler scheduler;
  private final Set<ServerCall> onThreads = ConcurrentHashMap.newKeySet();

  // It holds no more than twice the handlers.
  private final Set<Abandoned> abandoned = ConcurrentHashMap.newKeySet();

  private volatile @Nullable String reason;
  private volatile long lastRefusal;

  StuckWatch(String queue, int handlers, Duration giveUpAfter, Scheduler scheduler) {
    this.queue = queue;
    this.handlers = handlers;
    this.giveUpAfter = giveUpAfter;
    this.scheduler = scheduler;
    lastRefusal = scheduler.now();
  }

  /** Why no handler is coming free, or null if they are not all stuck. */
  @Nullable String reason() {
    return reason;
  }

  boolean isIdle() {
    return reason == null && onThreads.isEmpty() && abandoned.isEmpty();
  }

  /** Runs a call's handler on this thread, and watches it while it counts as a handler. */
  void run(ServerCall call) {
    onThreads.add(call);
    call.hold(Holds.Until.THREAD_IS_FREE, () -> onThreads.remove(call));
    call.run();
  }

  void requestRefused() {
    lastRefusal = scheduler.now();
  }

  /** A method that works is not what holds a pod up. */
  void succeeded(ServerMethod method) {
    if (!abandoned.isEmpty()) {
      abandoned.removeIf(work -> work.method.descriptor().equals(method.descriptor()));
    }
  }

  void ended(ServerCall call) {
    if (call.hasResult()) {
      succeeded(call.method());
    } else if (call.isAbandoned() && ranOutOfAFairTime(call) && abandoned.size() < 2 * handlers) {
      Abandoned work = new Abandoned(call);
      abandoned.add(work);
      // A publisher stops when it is told to, which says nothing of what it was waiting for.
      if (work.hasThread || !call.method().descriptor().streams()) {
        call.hold(Holds.Until.WORK_STOPS, () -> abandoned.remove(work));
      }
    }
  }

  void update(long now) {
    abandoned.removeIf(work -> !work.hasThread && now - work.deadline > FORGET_NANOS);
    long overdue =
        onThreads.stream().filter(call -> isStuck(call, now)).count()
            + abandoned.stream().filter(work -> now - work.deadline > OVERDUE_NANOS).count();
    if (overdue >= handlers && reason == null) {
      reason = "all " + handlers + " of its handlers are stuck on requests whose time has run out";
      log.warn("The pod stops taking shared work, because of queue \"{}\": {}", queue, reason);
    } else if (overdue < handlers && reason != null) {
      reason = null;
      log.info("A handler of queue \"{}\" is free again", queue);
    }
  }

  /** A stream's caller cancels it at its own deadline, which comes just before the pod's. */
  private boolean ranOutOfAFairTime(ServerCall call) {
    long timeout = call.givesUpAt() - call.startedAt();
    return call.exchange().deadline().isPresent()
        && call.givesUpAt() - scheduler.now() < timeout / 10
        && (call.returnedBlockingStream()
            || timeout > call.method().descriptor().timeout().toNanos() / 4);
  }

  /** A long job that nobody waits for is normal, unless it makes other requests fail. */
  private boolean isStuck(ServerCall call, long now) {
    return call.state() != ServerCall.State.WAITING
        && (call.isAwaited()
            ? now - call.givesUpAt() > OVERDUE_NANOS
            : now - call.startedAt() > giveUpAfter.toNanos() && lastRefusal - call.startedAt() > 0);
  }
}
