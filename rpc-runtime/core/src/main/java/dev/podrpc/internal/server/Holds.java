package dev.podrpc.internal.server;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/**
 * The one list of what a request holds. Each thing is given back once, at the point that it names.
 */
final class Holds {
  /** The points that every request passes, in whatever way it ends. */
  enum Until {
    /** Its handler has returned, or will never start. */
    THREAD_IS_FREE,
    /** It has its reply or its stream, or will never have one. */
    RESULT_IS_READY,
    CALL_ENDS,
    /** It has ended, and keeps nothing that it might have to send again. */
    EXCHANGE_CLOSES,
    /** As {@link #WORK_STOPS}, or else {@code giveUpAfter} after it has ended. */
    WORK_IS_GIVEN_UP,
    /** It has ended, and none of the user's code works for it any more, or its server is closed. */
    WORK_STOPS
  }

  private record Hold(Until until, Runnable release) {}

  @GuardedBy("this")
  private final Set<Until> reached = EnumSet.noneOf(Until.class);

  @GuardedBy("this")
  private final List<Hold> holds = new ArrayList<>(6);

  /** Adds something to give back. If its point has been reached, it is given back now. */
  void add(Until until, Runnable release) {
    synchronized (this) {
      if (!reached.contains(until)) {
        holds.add(new Hold(until, release));
        return;
      }
    }
    release.run();
  }

  synchronized boolean hasReached(Until point) {
    return reached.contains(point);
  }

  synchronized boolean holdsAnyUntil(Until point) {
    return holds.stream().anyMatch(hold -> hold.until() == point);
  }

  /** Gives back what was held until this point. */
  void reach(Until point) {
    Hold[] due;
    synchronized (this) {
      if (!reached.add(point) || holds.isEmpty()) {
        return;
      }
      due = holds.toArray(Hold[]::new);
      holds.removeIf(hold -> hold.until() == point);
    }
    for (Hold hold : due) {
      if (hold.until() == point) {
        hold.release().run();
      }
    }
  }
}
