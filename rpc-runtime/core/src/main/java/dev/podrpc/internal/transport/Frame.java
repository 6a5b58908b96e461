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
   * @param reply the error that it ends with, or the one result of a call that takes a stream. It
   *     is null for a stream that is whole.
   */
  record Items(long first, List<Slice> items, boolean isLast, @Nullable Message reply)
      implements Frame {}
}
