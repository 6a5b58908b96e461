package dev.podrpc.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.json.JsonMapper;

/** The bytes of one JSON value within a message, which are neither copied nor parsed until used. */
public final class Slice {
  private final byte[] bytes;
  private final int offset;
  private final int length;

  Slice(byte[] bytes, int offset, int length) {
    this.bytes = bytes;
    this.offset = offset;
    this.length = length;
  }

  /**
   * The value that starts at the token of one of this slice's parsers, which is left at the value's
   * end.
   */
  Slice valueAt(JsonParser parser) {
    int start = (int) parser.currentTokenLocation().getByteOffset();
    parser.skipChildren().finishToken();
    return new Slice(bytes, offset + start, (int) parser.currentLocation().getByteOffset() - start);
  }

  /** A value that is a whole message. */
  public static Slice of(byte[] message) {
    return new Slice(message, 0, message.length);
  }

  public byte[] toBytes() {
    return Arrays.copyOfRange(bytes, offset, offset + length);
  }

  void writeTo(ByteArrayOutputStream out) {
    out.write(bytes, offset, length);
  }

  public int length() {
    return length;
  }

  /** The size of the whole message, which this keeps in memory. */
  public int retainedBytes() {
    return bytes.length;
  }

  public JsonParser parser(JsonMapper mapper) {
    return mapper.createParser(bytes, offset, length);
  }

  @Override
  public String toString() {
    return new String(bytes, offset, length, UTF_8);
  }
}
