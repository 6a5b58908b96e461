package dev.podrpc.internal.thread;

import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A limit on the bytes that several threads hold between them. */
public final class ByteBudget {
  private final long limit;
  private final @Nullable ByteBudget whole;
  private final AtomicLong used = new AtomicLong();

  // Each user waits at most once.
  private final Queue<Runnable> waiting = new ConcurrentLinkedQueue<>();

  public ByteBudget(long limit) {
    this(limit, null);
  }

  private ByteBudget(long limit, @Nullable ByteBudget whole) {
    this.limit = limit;
    this.whole = whole;
  }

  /** A smaller budget, whose bytes also count against this one. */
  public ByteBudget part(long partLimit) {
    return new ByteBudget(partLimit, this);
  }

  public long limit() {
    return limit;
  }

  public long used() {
    return used.get();
  }

  /** Takes bytes if they fit. One message always fits by itself, however low the limit. */
  public boolean tryAcquire(int bytes) {
    long before = used.getAndAdd(bytes);
    if (before > 0 && before + bytes > limit) {
      used.addAndGet(-bytes);
      return false;
    }
    if (whole != null) {
      whole.acquire(bytes);
    }
    return true;
  }

  /** Counts bytes that are in memory already, whether or not they fit. */
  public void acquire(int bytes) {
    used.addAndGet(bytes);
    if (whole != null) {
      whole.acquire(bytes);
    }
  }

  public void release(long bytes) {
    used.addAndGet(-bytes);
    if (whole != null) {
      whole.release(bytes);
    }
    wakeWaiting();
  }

  /** How many more bytes fit. It is at least one while none are used. */
  public long spare() {
    return Math.max(1, limit) - used.get();
  }

  /** Runs an action, which must not block, once some bytes are spare. That may be now. */
  public void whenSpare(Runnable action) {
    waiting.add(action);
    wakeWaiting();
  }

  /** Each that is woken will soon take some, so one release wakes only a few. */
  private void wakeWaiting() {
    for (int woken = 0;
        !waiting.isEmpty() && spare() > 0 && (woken < 4 || used.get() == 0);
        woken++) {
      Runnable action = waiting.poll();
      if (action != null) {
        action.run();
      }
    }
  }
}
