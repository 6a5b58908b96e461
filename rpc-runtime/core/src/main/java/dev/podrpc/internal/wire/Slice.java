package dev.podrpc.internal.wire;

import java.nio.ByteBuffer;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;

/** The bytes of one value within a message, which are neither copied nor parsed until used. */
public final class Slice {
  private final Syntax syntax;
  private final byte[] bytes;
  private final int offset;
  private final int length;

  /** A value that is a whole array. */
  Slice(Syntax syntax, byte[] bytes) {
    this(syntax, bytes, 0, bytes.length);
  }

  private Slice(Syntax syntax, byte[] bytes, int offset, int length) {
    this.syntax = syntax;
    this.bytes = bytes;
    this.offset = offset;
    this.length = length;
  }

  public byte[] toBytes() {
    return Arrays.copyOfRange(bytes, offset, offset + length);
  }

  public int length() {
    return length;
  }

  /** The size of the whole message, which this keeps in memory. */
  public int retainedBytes() {
    return bytes.length;
  }

  public JsonParser parser() {
    return syntax.parser(bytes, offset, length);
  }

  /** The value as JSON text, whichever encoding it has. */
  @Override
  public String toString() {
    return syntax.toJson(this);
  }

  /** See {@link Syntax#nextValue}. */
  @Nullable Slice nextValue(JsonParser parser) {
    return syntax.nextValue(parser, this);
  }

  /** A part of this slice. The positions count from its start. */
  Slice between(long start, long end) {
    return new Slice(syntax, bytes, offset + (int) start, (int) (end - start));
  }

  byte[] array() {
    return bytes;
  }

  int offset() {
    return offset;
  }

  ByteBuffer asBuffer() {
    return ByteBuffer.wrap(bytes, offset, length);
  }
}
