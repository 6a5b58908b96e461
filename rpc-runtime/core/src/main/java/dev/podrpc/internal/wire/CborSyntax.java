package dev.podrpc.internal.wire;

import dev.podrpc.annotation.Encoding;
import java.io.OutputStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.cbor.CBORFactory;

/** CBOR. The runtime's one mapper binds its values too, so all the user's settings apply. */
final class CborSyntax implements Syntax {
  private final JsonMapper mapper;
  private final CBORFactory factory;

  CborSyntax(JsonMapper mapper) {
    this.mapper = mapper;
    factory =
        CBORFactory.builder()
            .streamReadConstraints(mapper.tokenStreamFactory().streamReadConstraints())
            .streamWriteConstraints(mapper.tokenStreamFactory().streamWriteConstraints())
            .build();
  }

  @Override
  public Encoding encoding() {
    return Encoding.CBOR;
  }

  @Override
  public JsonParser parser(byte[] bytes, int offset, int length) {
    return factory.createParser(mapper._deserializationContext(), bytes, offset, length);
  }

  @Override
  public JsonGenerator generator(OutputStream out) {
    return factory.createGenerator(mapper._serializationContext(), out);
  }

  @Override
  public @Nullable Slice nextValue(JsonParser parser, Slice whole) {
    // This parser counts from the start of the array that it was given.
    long start = parser.currentLocation().getByteOffset() - whole.offset();
    if (parser.nextToken() == JsonToken.END_ARRAY) {
      return null;
    }
    parser.skipChildren().finishToken();
    return whole.between(start, parser.currentLocation().getByteOffset() - whole.offset());
  }

  @Override
  public String toJson(Slice value) {
    java.io.StringWriter text = new java.io.StringWriter();
    try (JsonParser parser = value.parser();
        JsonGenerator json = mapper.createGenerator(text)) {
      parser.nextToken();
      json.copyCurrentStructureExact(parser);
    }
    return text.toString();
  }
}
