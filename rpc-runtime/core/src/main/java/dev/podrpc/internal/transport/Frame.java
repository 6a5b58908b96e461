package dev.podrpc.internal.transport;

import dev.podrpc.internal.wire.Slice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A piece of an exchange. */
public sealed interface Frame {
  /** A whole reply. */
  @SuppressWarnings("ArrayRecordComponent")
  record Message(byte[] bytes) implements Frame {}

  /**
   * Some items of a stream. A frame with none shows that the sender is alive.
   *
   * @param first how many items were sent before these
   * @param isLast whether the stream ends with these
   * @param error what it ends with, or null if it is whole
   */
  record Items(long first, List<Slice> items, boolean isLast, @Nullable Message error)
      implements Frame {}
}
