package dev.podrpc.internal.flow;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.podrpc.internal.thread.ByteBudget;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Shares the memory for unread items among the streams that one side reads. Their windows together
 * are also kept small enough for a slow link to carry quickly, since other replies queue behind
 * them.
 */
public final class ReceiveWindows {
  public static final String NO_MEMORY =
      "streams' unread items have used up their memory (maxBufferedBytes)";

  private static final int FIRST_BYTES = 16 * 1024;
  private static final int MAX_BYTES = 256 * 1024;
  private static final int LARGE_ITEMS = 8;
  private static final long MAX_TOTAL_BYTES = 4 << 20;

  private final ByteBudget memory;
  private final AtomicLong unread = new AtomicLong();

  // The limit on open streams, and the memory, bound this set.
  private final Set<Window> windows = ConcurrentHashMap.newKeySet();

  /** {@code memory} is shared with the side's other messages. */
  public ReceiveWindows(ByteBudget memory) {
    this.memory = memory;
  }

  /** While this holds, a stream is sent an item only when its reader waits for one. */
  boolean isTight() {
    return unread.get() > memory.limit() / 2;
  }

  /** While this holds, no stream may open, and one whose reader is not waiting takes no items. */
  public boolean isFull() {
    return unread.get() > memory.limit() / 4 * 3;
  }

  /** Stops counting the items that are still unread. */
  public void close() {
    windows.forEach(Window::close);
  }

  Window open() {
    Window window = new Window();
    windows.add(window);
    return window;
  }

  /**
   * One stream's share. It does not refer to the stream, so it can outlive one that was dropped.
   */
  final class Window {
    @GuardedBy("this")
    private long wanted = FIRST_BYTES;

    @GuardedBy("this")
    private long held;

    @GuardedBy("this")
    private boolean closed;

    /** How far the sender may be ahead of the reader. One byte lets it send one item. */
    synchronized long bytes() {
      long share = Math.min(MAX_TOTAL_BYTES, memory.limit() / 4) / Math.max(1, windows.size());
      return isTight() ? 1 : Math.max(1, Math.min(wanted, share));
    }

    /**
     * The reader has had to wait, so a larger window would help. It can hold several items of any
     * size.
     */
    synchronized void grow(int itemBytes) {
      wanted = Math.min(Math.max(MAX_BYTES, (long) LARGE_ITEMS * itemBytes), wanted * 4);
    }

    boolean isTight() {
      return ReceiveWindows.this.isTight();
    }

    boolean isFull() {
      return ReceiveWindows.this.isFull();
    }

    /** Counts items that have arrived, or with a negative size, that have been read. */
    synchronized void add(long bytes) {
      if (!closed) {
        held += bytes;
        unread.addAndGet(bytes);
        memory.release(-bytes);
      }
    }

    synchronized void close() {
      add(-held);
      closed = true;
      windows.remove(this);
    }
  }
}
