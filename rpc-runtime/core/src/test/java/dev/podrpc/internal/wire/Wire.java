package dev.podrpc.internal.wire;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.json.Mappers;
import java.lang.reflect.Type;
import java.util.function.Consumer;
import tools.jackson.core.JsonParser;
import tools.jackson.databind.json.JsonMapper;

/** Takes values through the envelopes of one encoding. */
public record Wire(WireFormat format) {
  public static final int MAX_BYTES = 1 << 20;

  public static Wire of(Encoding encoding, JsonMapper mapper) {
    return new Wire(new EnvelopeFormat(mapper, MAX_BYTES).in(encoding));
  }

  public static Wire of(Encoding encoding, Consumer<JsonMapper.Builder> settings) {
    return of(encoding, Mappers.create(MAX_BYTES, 500, settings));
  }

  /** A reply that holds the value. */
  public byte[] write(Object value) {
    return format.reply(200, json -> format.mapper().writeValue(json, value));
  }

  /** A reply that holds the value of the JSON text. */
  public byte[] writeJson(String text) {
    return format.reply(200, json -> json.writeRawValue(text));
  }

  public Object read(byte[] reply, Type type) {
    Slice data = format.readReply(reply).data();
    try (JsonParser parser = data == null ? format.mapper().createParser("null") : data.parser()) {
      return format.mapper().readValue(parser, format.mapper().constructType(type));
    }
  }

  public <T> T readJson(String text, Class<T> type) {
    return type.cast(read(writeJson(text), type));
  }

  /** What a receiver that declares {@code type} gets for the value. */
  public <T> T send(Object value, Class<T> type) {
    return type.cast(read(write(value), type));
  }

  /** What arrives for the value, as JSON text. */
  public String show(Object value) {
    return String.valueOf(format.readReply(write(value)).data());
  }
}
