package dev.podrpc.internal.transport;

import dev.podrpc.internal.thread.ByteBudget;
import java.util.concurrent.atomic.AtomicLong;

/**
 * A pod's one budget in bytes, for the requests that it holds and for what it has not written yet.
 * Nothing ever waits on it: work that does not fit stays in the broker, or is not started.
 */
public final class PodMemory {
  /** The prefetch bounds requests up to this size well enough. */
  public static final int SMALL_BYTES = 32 * 1024;

  private final long limit;
  private final AtomicLong taken = new AtomicLong();
  private final ByteBudget running;
  private final ByteBudget unwritten;
  private final ByteBudget unread;

  public PodMemory(long limit) {
    this.limit = limit;
    running = new ByteBudget(limit);
    unwritten = new ByteBudget(limit / 4);
    unread = new ByteBudget(limit / 2);
  }

  public long limit() {
    return limit;
  }

  /** Large replies and the items of streams. Streams pause while this is full. */
  public ByteBudget unwritten() {
    return unwritten;
  }

  /** The items that callers have sent, and that handlers have not read. */
  public ByteBudget unread() {
    return unread;
  }

  /** Whether the transport may keep another request. One always fits by itself. */
  public boolean hasRoomFor(int bytes) {
    long held = Math.max(taken.get(), running.used()) + unwritten.used() + unread.used();
    return bytes <= SMALL_BYTES || held == 0 || held + bytes <= limit;
  }

  /** Counts a request that the transport has taken, or with a negative size, has let go. */
  public void addTaken(int bytes) {
    if (Math.abs(bytes) > SMALL_BYTES) {
      taken.addAndGet(bytes);
    }
  }

  /**
   * Takes room to run a request, which {@link #stopRunning} gives back. There is none while replies
   * pile up. That takes more than streams alone can hold, so they never keep a handler from
   * starting.
   */
  public boolean tryRun(int bytes) {
    return unwritten.used() <= limit / 2 && (bytes <= SMALL_BYTES || running.tryAcquire(bytes));
  }

  public void stopRunning(int bytes) {
    if (bytes > SMALL_BYTES) {
      running.release(bytes);
    }
  }

  /** It is zero when nothing is counted. */
  public long counted() {
    return taken.get() + running.used() + unwritten.used() + unread.used();
  }
}
