package dev.podrpc.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.Reader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.Base64Variant;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.SerializableString;
import tools.jackson.core.StreamWriteCapability;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.exc.JacksonIOException;
import tools.jackson.core.exc.StreamWriteException;
import tools.jackson.core.util.JacksonFeatureSet;
import tools.jackson.core.util.JsonGeneratorDelegate;
import tools.jackson.databind.json.JsonMapper;

/** Takes what serializers write for JSON, and writes the CBOR that is read as the same value. */
final class JsonLikeGenerator extends JsonGeneratorDelegate {
  private static final JacksonFeatureSet<StreamWriteCapability> CAPABILITIES =
      JacksonFeatureSet.fromDefaults(StreamWriteCapability.values())
          .with(StreamWriteCapability.CAN_WRITE_FORMATTED_NUMBERS);

  /** Shorter bytes stay in the delegate's own buffer. */
  private static final int LONG_BYTES = 8192;

  private final JsonMapper mapper;
  private final MessageBuffer out;

  JsonLikeGenerator(JsonGenerator cbor, MessageBuffer out, JsonMapper mapper) {
    super(cbor, false);
    this.out = out;
    this.mapper = mapper;
  }

  /** The delegate has no context, since it would take the mapper's JSON features for CBOR's. */
  @Override
  public ObjectWriteContext objectWriteContext() {
    return mapper._serializationContext();
  }

  @Override
  public JacksonFeatureSet<StreamWriteCapability> streamWriteCapabilities() {
    return CAPABILITIES;
  }

  @Override
  public boolean has(StreamWriteCapability capability) {
    return CAPABILITIES.isEnabled(capability);
  }

  /** A size is only a hint in JSON, and that of a concurrent collection can be wrong. */
  @Override
  public JsonGenerator writeStartArray(Object value, int size) {
    return writeStartArray(value);
  }

  @Override
  public JsonGenerator writeStartObject(Object value, int size) {
    return writeStartObject(value);
  }

  @Override
  public JsonGenerator writePropertyId(long id) {
    return writeName(Long.toString(id));
  }

  @Override
  public JsonGenerator writeString(@Nullable String text) {
    if (text == null) {
      return writeNull();
    }
    byte[] bytes = utf8(text);
    return writeUTF8String(bytes, 0, bytes.length);
  }

  @Override
  public JsonGenerator writeString(char[] text, int offset, int length) {
    return writeString(new String(text, offset, length));
  }

  @Override
  public JsonGenerator writeString(Reader reader, int length) {
    StringBuilder text = new StringBuilder();
    try {
      for (int c; text.length() != length && (c = reader.read()) >= 0; ) {
        out.checkRoomFor(text.append((char) c).length());
      }
    } catch (IOException e) {
      throw JacksonIOException.construct(e);
    }
    checkWhole(text.length(), length);
    return writeString(text.toString());
  }

  @Override
  public JsonGenerator writeArray(String[] texts, int offset, int length) {
    writeStartArray(texts);
    Arrays.stream(texts, offset, offset + length).forEach(this::writeString);
    return writeEndArray();
  }

  @Override
  public JsonGenerator writeBinary(
      Base64Variant base64, byte @Nullable [] bytes, int offset, int length) {
    if (bytes == null) {
      return writeNull();
    }
    if (!base64.equals(mapper.serializationConfig().getBase64Variant())) {
      // The reader could not tell which text these bytes stand for.
      return writeString(
          base64.encode(Arrays.copyOfRange(bytes, offset, offset + length), false, "\n"));
    }
    if (length >= LONG_BYTES) {
      // Such bytes are usually last, followed only by one byte to close each level.
      int head = length < 1 << 16 ? 3 : 5;
      int tail = streamWriteContext().getNestingDepth();
      out.expect((long) streamWriteOutputBuffered() + head + length + tail);
    }
    return super.writeBinary(base64, bytes, offset, length);
  }

  @Override
  public int writeBinary(Base64Variant base64, InputStream in, int length) {
    byte[] bytes;
    try {
      bytes = in.readNBytes(length < 0 || length > out.room() ? out.room() + 1 : length);
      out.checkRoomFor(bytes.length);
    } catch (IOException e) {
      throw JacksonIOException.construct(e);
    }
    checkWhole(bytes.length, length);
    writeBinary(base64, bytes, 0, bytes.length);
    return bytes.length;
  }

  @Override
  public JsonGenerator writeNumber(@Nullable BigInteger number) {
    return number != null && number.bitLength() < Long.SIZE
        ? writeNumber(number.longValue())
        : super.writeNumber(number);
  }

  @Override
  public JsonGenerator writeNumber(@Nullable BigDecimal number) {
    if (number == null) {
      return writeNull();
    }
    if (number.scale() == 0) {
      return writeNumber(number.unscaledValue());
    }
    if (number.scale() < 0 && isEnabled(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN)) {
      return writeRawValue(mapper.writeValueAsString(number));
    }
    return super.writeNumber(number);
  }

  @Override
  public JsonGenerator writeNumber(@Nullable String digits) {
    return digits == null ? writeNull() : writeRawValue(digits);
  }

  @Override
  public JsonGenerator writeNumber(char[] digits, int offset, int length) {
    return writeRawValue(digits, offset, length);
  }

  @Override
  public JsonGenerator writeRawUTF8String(byte[] escaped, int offset, int length) {
    return writeRawValue('"' + new String(escaped, offset, length, UTF_8) + '"');
  }

  @Override
  public JsonGenerator writeRawValue(String json, int offset, int length) {
    return writeRawValue(json.substring(offset, offset + length));
  }

  @Override
  public JsonGenerator writeRawValue(char[] json, int offset, int length) {
    return writeRawValue(new String(json, offset, length));
  }

  @Override
  public JsonGenerator writeRawValue(String json) {
    try (JsonParser parser = mapper.createParser(json)) {
      do {
        JsonToken token = parser.nextToken();
        if (token == null) {
          throw new StreamWriteException(this, "the raw JSON is empty");
        } else if (token == JsonToken.VALUE_NUMBER_FLOAT) {
          copyFraction(parser);
        } else {
          copyCurrentEvent(parser);
        }
      } while (!parser.streamReadContext().inRoot());
      if (parser.nextToken() != null) {
        throw new StreamWriteException(this, "the raw JSON holds more than one value");
      }
    }
    return this;
  }

  @Override
  public JsonGenerator writeRaw(String text) {
    throw new StreamWriteException(
        this, "a serializer called writeRaw, which only JSON has; call writeRawValue instead");
  }

  @Override
  public JsonGenerator writeRaw(String text, int offset, int length) {
    return writeRaw(text);
  }

  @Override
  public JsonGenerator writeRaw(char[] text, int offset, int length) {
    return writeRaw(new String(text, offset, length));
  }

  @Override
  public JsonGenerator writeRaw(SerializableString text) {
    return writeRaw(text.getValue());
  }

  @Override
  public JsonGenerator writeRaw(char text) {
    return writeRaw(String.valueOf(text));
  }

  /** Writes a double if that has the same digits, since every program reads those. */
  private void copyFraction(JsonParser parser) {
    String digits = parser.getString();
    double nearest = Double.parseDouble(digits);
    if (parser.isNaN() || digits.equals(Double.toString(nearest)) || isMinusZero(nearest)) {
      delegate.writeNumber(nearest);
    } else {
      delegate.writeNumber(parser.getDecimalValue());
    }
  }

  private static boolean isMinusZero(double number) {
    return Double.compare(number, -0.0) == 0;
  }

  private void checkWhole(int read, int promised) {
    if (read < promised) {
      throw new StreamWriteException(this, "a source ended after " + read + " of " + promised);
    }
  }

  /** UTF-8, in which a lone surrogate takes the three bytes of its code point (WTF-8). */
  private static byte[] utf8(String text) {
    ByteArrayOutputStream start = null;
    int from = 0;
    for (int i = 0; i < text.length(); i++) {
      char c = text.charAt(i);
      if (!Character.isSurrogate(c)) {
        continue;
      }
      if (Character.isSupplementaryCodePoint(text.codePointAt(i))) {
        i++;
        continue;
      }
      start = start == null ? new ByteArrayOutputStream() : start;
      start.writeBytes(text.substring(from, i).getBytes(UTF_8));
      start.write(0xE0 | c >> 12);
      start.write(0x80 | (c >> 6 & 0x3F));
      start.write(0x80 | (c & 0x3F));
      from = i + 1;
    }
    byte[] rest = text.substring(from).getBytes(UTF_8);
    if (start == null) {
      return rest;
    }
    start.writeBytes(rest);
    return start.toByteArray();
  }
}
