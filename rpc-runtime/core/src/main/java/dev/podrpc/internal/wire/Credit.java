package dev.podrpc.internal.wire;

/**
 * What the receiver of a stream tells its sender. All counts are from the start of the stream.
 *
 * @param items how many items may be sent
 * @param bytes no further item is started once this many bytes are sent; negative for no limit
 * @param received how many items have arrived, and need not be kept any more
 * @param wantsRepeat whether the items after those were lost, and must be sent again
 * @param isDone whether the reader has read all that it will, so that nothing more need be sent
 */
public record Credit(long items, long bytes, long received, boolean wantsRepeat, boolean isDone) {
  /** The credit that a stream starts with. */
  public Credit(long items, long bytes) {
    this(items, bytes, 0, false, false);
  }
}
