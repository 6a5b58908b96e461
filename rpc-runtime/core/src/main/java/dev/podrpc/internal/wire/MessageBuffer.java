package dev.podrpc.internal.wire;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * Collects one message. It stops at the limit, so that a huge value is refused before it fills the
 * heap. A message that is written at once, or whose size was foreseen, is not copied again.
 */
final class MessageBuffer extends OutputStream {
  private static final int MAX_BLOCK = 128 * 1024;
  private static final byte[] EMPTY = {};

  private final int maxBytes;
  private final List<byte[]> full = new ArrayList<>();
  private byte[] block = EMPTY;
  private int used;
  private int size;
  private boolean overflowed;

  MessageBuffer(int maxBytes) {
    this.maxBytes = maxBytes;
  }

  /** Takes a guess that the message ends after so many more bytes. */
  void expect(long bytes) {
    if (full.isEmpty() && size < MAX_BLOCK && bytes <= room() && size + bytes > block.length) {
      block = Arrays.copyOf(block, size + (int) bytes);
    }
  }

  int room() {
    return Math.min(maxBytes, Integer.MAX_VALUE - 1) - size;
  }

  void checkRoomFor(int bytes) throws IOException {
    if (bytes > room()) {
      overflowed = true;
      throw new IOException("the message is too large");
    }
  }

  boolean hasOverflowed() {
    return overflowed;
  }

  @Override
  public void write(int value) throws IOException {
    write(new byte[] {(byte) value}, 0, 1);
  }

  @Override
  public void write(byte[] source, int offset, int length) throws IOException {
    checkRoomFor(length);
    int fits = Math.min(length, block.length - used);
    System.arraycopy(source, offset, block, used, fits);
    used += fits;
    if (fits < length) {
      if (used > 0) {
        full.add(block);
      }
      used = length - fits;
      block = new byte[Math.max(used, Math.min(size, MAX_BLOCK))];
      System.arraycopy(source, offset + fits, block, 0, used);
    }
    size += length;
  }

  byte[] toBytes() {
    if (full.isEmpty() && used == block.length) {
      return block;
    }
    ByteBuffer whole = ByteBuffer.allocate(size);
    full.forEach(whole::put);
    return whole.put(block, 0, used).array();
  }
}
