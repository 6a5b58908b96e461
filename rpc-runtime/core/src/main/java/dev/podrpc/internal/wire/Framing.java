package dev.podrpc.internal.wire;

import dev.podrpc.annotation.Encoding;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.List;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.TokenStreamFactory;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.dataformat.cbor.CBORFactory;
import tools.jackson.dataformat.cbor.CBORWriteFeature;

/** Tells the encodings apart, and wraps values that are encoded already without parsing them. */
public final class Framing {
  private static final JsonFactory JSON = new JsonFactory();
  private static final CBORFactory CBOR =
      CBORFactory.builder().enable(CBORWriteFeature.LENIENT_UTF_ENCODING).build();

  private Framing() {}

  /**
   * The encoding of an envelope. The first byte of a CBOR map, or of a tag before it, cannot start
   * JSON in UTF-8.
   */
  public static Encoding encodingOf(byte[] message) {
    int first = message.length == 0 ? 0 : Byte.toUnsignedInt(message[0]);
    return first >= 0xA0 && first <= 0xDB ? Encoding.CBOR : Encoding.JSON;
  }

  public static String mediaType(Encoding encoding) {
    return encoding == Encoding.JSON ? "application/json" : "application/cbor";
  }

  /** How many bytes stand between two values of an array. */
  public static int gap(Encoding encoding) {
    return encoding == Encoding.JSON ? 1 : 0;
  }

  public static byte[] emptyObject(Encoding encoding) {
    return encoding == Encoding.JSON ? new byte[] {'{', '}'} : new byte[] {(byte) 0xA0};
  }

  /** A parser for the runtime's own fields, to which the user's settings do not apply. */
  public static JsonParser parser(byte[] message) {
    return encodingOf(message) == Encoding.JSON
        ? JSON.createParser(ObjectReadContext.empty(), message)
        : CBOR.createParser(ObjectReadContext.empty(), message, 0, soundBytes(message));
  }

  /** The fields before a broken value can still be read, as they can in JSON. */
  private static int soundBytes(byte[] cbor) {
    CborScanner scanner = new CborScanner(cbor, 0);
    try {
      return scanner.skipValue(CBOR.streamReadConstraints().getMaxNestingDepth()).position();
    } catch (JacksonException e) {
      return scanner.position();
    }
  }

  /**
   * Writes an envelope whose {@code data} ends in an array of {@code values}.
   *
   * @param head writes all the fields before, and the array's name. It leaves {@code data} open.
   */
  public static byte[] wrap(Encoding encoding, Data head, List<ByteBuffer> values) {
    ByteArrayOutputStream out = new ByteArrayOutputStream(256);
    try (JsonGenerator json = factory(encoding).createGenerator(ObjectWriteContext.empty(), out)) {
      json.writeStartObject();
      head.write(json);
      json.writeStartArray().writeEndArray().writeEndObject().writeEndObject();
    }
    byte[] empty = out.toByteArray();
    int end = empty.length - 3; // In both encodings, one byte closes an array or an object.
    int size = empty.length + gap(encoding) * Math.max(0, values.size() - 1);
    for (ByteBuffer value : values) {
      size += value.remaining();
    }
    ByteBuffer message = ByteBuffer.allocate(size).put(empty, 0, end);
    for (int i = 0; i < values.size(); i++) {
      if (i > 0 && encoding == Encoding.JSON) {
        message.put((byte) ',');
      }
      message.put(values.get(i));
    }
    return message.put(empty, end, 3).array();
  }

  private static TokenStreamFactory factory(Encoding encoding) {
    return encoding == Encoding.JSON ? JSON : CBOR;
  }
}
