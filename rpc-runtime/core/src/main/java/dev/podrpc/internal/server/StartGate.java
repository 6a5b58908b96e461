package dev.podrpc.internal.server;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.thread.Scheduler;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.function.BooleanSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Lets the calls of one method start only while the user's conditions hold. The conditions are
 * asked on another thread, once for each call. The last call first gets a moment in which to change
 * their answer, so that a burst does not all pass on one.
 */
final class StartGate {
  private static final Logger log = LoggerFactory.getLogger(StartGate.class);
  private static final long HEAD_START_NANOS = MILLISECONDS.toNanos(10);

  /** The first call of a method also loads its classes. */
  private static final long FIRST_HEAD_START_NANOS = MILLISECONDS.toNanos(200);

  /** How long a yes is good for. */
  private static final long VALID_NANOS = MILLISECONDS.toNanos(100);

  private enum State {
    UNKNOWN,
    ASKING,
    OPEN,
    /** A call has just passed. */
    PASSING
  }

  private final MethodName method;
  private final List<BooleanSupplier> conditions = new CopyOnWriteArrayList<>();
  private volatile boolean isShut;
  private volatile boolean hasThrown;

  @GuardedBy("this")
  private State state = State.UNKNOWN;

  @GuardedBy("this")
  private long since;

  @GuardedBy("this")
  private long passes;

  StartGate(MethodName method) {
    this.method = method;
  }

  void add(BooleanSupplier condition) {
    conditions.add(condition);
  }

  boolean hasConditions() {
    return !conditions.isEmpty();
  }

  /** Whether the last answer was no. */
  boolean isShut() {
    return isShut;
  }

  /**
   * Whether a call may start now. If that is not known, it finds out, and runs {@code opened} on a
   * yes.
   */
  boolean isOpen(ServerCall.Shared shared, Runnable opened) {
    if (conditions.isEmpty()) {
      return true;
    }
    synchronized (this) {
      long age = shared.scheduler().now() - since;
      if (state == State.OPEN && age < VALID_NANOS) {
        return true;
      }
      if (state == State.ASKING
          || state == State.PASSING
          || (isShut && age < LoadShedder.CHECK_NANOS / 2)) {
        return false;
      }
      state = State.ASKING;
    }
    shared.actionThreads().execute(() -> ask(shared.scheduler(), opened));
    return false;
  }

  /** Uses up the yes. Returns what ends the call's head start, which also ends by itself. */
  synchronized Runnable pass(Scheduler scheduler, Runnable next) {
    state = State.PASSING;
    long number = ++passes;
    Runnable end =
        () -> {
          if (endHeadStart(number)) {
            next.run();
          }
        };
    Future<?> unused =
        scheduler.at(
            scheduler.now() + (number == 1 ? FIRST_HEAD_START_NANOS : HEAD_START_NANOS),
            () -> scheduler.inBackground(end));
    return end;
  }

  private synchronized boolean endHeadStart(long number) {
    boolean ends = state == State.PASSING && number == passes;
    state = ends ? State.UNKNOWN : state;
    return ends;
  }

  private void ask(Scheduler scheduler, Runnable opened) {
    boolean holds = false;
    try {
      holds = conditions.stream().allMatch(BooleanSupplier::getAsBoolean);
      hasThrown = false;
    } catch (Throwable thrown) {
      if (!hasThrown) {
        log.warn("A condition of acceptWhile threw, so {} is not accepted", method.full(), thrown);
      }
      hasThrown = true;
    }
    synchronized (this) {
      isShut = !holds;
      state = holds ? State.OPEN : State.UNKNOWN;
      since = scheduler.now();
    }
    if (holds) {
      opened.run();
    }
  }
}
