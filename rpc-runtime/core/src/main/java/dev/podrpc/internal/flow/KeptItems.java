package dev.podrpc.internal.flow;

import dev.podrpc.internal.thread.ByteBudget;
import dev.podrpc.internal.wire.Slice;
import java.util.ArrayList;
import java.util.List;

/** The items that a sender still has: those not written yet, and those that may have been lost. */
final class KeptItems {
  private final ByteBudget memory;
  private final List<Slice> items = new ArrayList<>();

  // These are counts from the start of the stream.
  private long dropped;
  private long written;
  private long totalBytes;

  private long unwrittenBytes;

  /** It is not thread-safe. */
  KeptItems(ByteBudget memory) {
    this.memory = memory;
  }

  long total() {
    return dropped + items.size();
  }

  long totalBytes() {
    return totalBytes;
  }

  long written() {
    return written;
  }

  long unwrittenBytes() {
    return unwrittenBytes;
  }

  void add(Slice item) {
    items.add(item);
    totalBytes += item.length();
    unwrittenBytes += item.length();
    memory.acquire(item.length());
  }

  /** Returns the items to write now. */
  List<Slice> takeUnwritten() {
    List<Slice> ready = List.copyOf(items.subList((int) (written - dropped), items.size()));
    written = total();
    unwrittenBytes = 0;
    return ready;
  }

  /** Lets go of the items up to a count. */
  void dropUpTo(long count) {
    if (count <= dropped) {
      return;
    }
    List<Slice> gone = items.subList(0, (int) (Math.min(count, total()) - dropped));
    long bytes = bytesOf(gone);
    dropped += gone.size();
    gone.clear();
    if (written < dropped) {
      rewind();
    }
    memory.release(bytes);
  }

  /** Has all the items that are kept written again. */
  void rewind() {
    written = dropped;
    unwrittenBytes = bytesOf(items);
  }

  static long bytesOf(List<Slice> items) {
    long bytes = 0;
    for (Slice item : items) {
      bytes += item.length();
    }
    return bytes;
  }
}
