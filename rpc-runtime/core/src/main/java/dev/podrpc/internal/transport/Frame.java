package dev.podrpc.internal.transport;

import dev.podrpc.internal.wire.Slice;
import java.util.List;

/** A piece of an exchange. */
public sealed interface Frame {
  /** A whole reply. After {@link Items}, it is the error that ends the stream. */
  @SuppressWarnings("ArrayRecordComponent")
  record Message(byte[] bytes) implements Frame {}

  /**
   * Some items of a stream. A frame with none shows that the sender is alive.
   *
   * @param first how many items were sent before these
   * @param isLast whether the stream is whole with these
   */
  record Items(long first, List<Slice> items, boolean isLast) implements Frame {}
}
