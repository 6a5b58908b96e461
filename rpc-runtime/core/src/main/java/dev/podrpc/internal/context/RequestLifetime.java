package dev.podrpc.internal.context;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The deadline and the cancellation of a request that a pod is serving. They apply until the
 * handler has produced its answer. Work that the handler started, and that goes on after that, has
 * neither.
 */
public final class RequestLifetime {
  /** For work outside any request. */
  static final RequestLifetime ENDLESS =
      new RequestLifetime(OptionalLong.empty(), () -> 0, Runnable::run);

  static {
    ENDLESS.answered();
  }

  private static final Logger log = LoggerFactory.getLogger(RequestLifetime.class);

  private final LongSupplier clock;
  private final Executor actionThreads;
  private volatile OptionalLong deadline;
  private volatile boolean cancelled;
  private volatile boolean answered;

  // There are only a few such reasons.
  private volatile Set<String> refusals = Set.of();

  // It lasts only as long as its request.
  @GuardedBy("this")
  private @Nullable Set<Runnable> actions;

  public RequestLifetime(OptionalLong deadline, LongSupplier clock, Executor actionThreads) {
    this.clock = clock;
    this.deadline = deadline;
    this.actionThreads = actionThreads;
  }

  /** Records that the handler has returned its result or thrown. */
  public void answered() {
    if (isCancelled()) {
      cancel();
    }
    synchronized (this) {
      answered = true;
      actions = null;
    }
    deadline = OptionalLong.empty();
  }

  /**
   * Ends the deadline, although the request can still be cancelled. Returns false if it is too late
   * for that.
   */
  public boolean clearDeadline() {
    if (isCancelled()) {
      return false;
    }
    // A stream comes here for each item, and a volatile write costs much more than a read.
    if (deadline.isPresent()) {
      deadline = OptionalLong.empty();
    }
    return true;
  }

  /**
   * Records that nobody waits for the answer any more. It never runs the user's code on this
   * thread.
   */
  public void cancel() {
    Set<Runnable> due;
    synchronized (this) {
      if (answered) {
        return;
      }
      cancelled = true;
      due = actions;
      actions = null;
    }
    if (due != null) {
      due.forEach(actionThreads::execute);
    }
  }

  public boolean isCancelled() {
    OptionalLong end = deadline;
    return cancelled || (end.isPresent() && clock.getAsLong() - end.getAsLong() >= 0);
  }

  /**
   * Whether the calls made for this request should end with it. They need not once it has been
   * answered, and they have its deadline anyway.
   */
  public boolean passesOnCancellation() {
    return !answered && (cancelled || !isCancelled());
  }

  /**
   * Adds an action, which runs at once if the request has been cancelled. Returns what withdraws
   * it.
   */
  public Runnable onCancel(Runnable action) {
    Runnable guarded =
        () -> {
          try {
            action.run();
          } catch (Throwable thrown) {
            log.warn("An action of onCancel failed", thrown);
          }
        };
    if (isCancelled() || !add(guarded)) {
      guarded.run();
    }
    return () -> remove(guarded);
  }

  /** Notes that a call which was made for this request was answered with a "did not run". */
  public synchronized void noteRefusal(String reason) {
    if (!answered && !refusals.contains(reason)) {
      refusals =
          Stream.concat(refusals.stream(), Stream.of(reason))
              .collect(Collectors.toUnmodifiableSet());
    }
  }

  public boolean hasSeenRefusal(String reason) {
    return refusals.contains(reason);
  }

  /** The time until the deadline, if there is one. It is never negative. */
  public Optional<Duration> remaining() {
    return deadline.stream()
        .mapToObj(end -> Duration.ofNanos(Math.max(0, end - clock.getAsLong())))
        .findFirst();
  }

  OptionalLong deadline() {
    return deadline;
  }

  private synchronized boolean add(Runnable action) {
    if (!cancelled && !answered) {
      if (actions == null) {
        actions = new LinkedHashSet<>();
      }
      actions.add(action);
    }
    return !cancelled;
  }

  private synchronized void remove(Runnable action) {
    if (actions != null) {
      actions.remove(action);
    }
  }
}
