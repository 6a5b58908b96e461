package dev.podrpc.internal.wire;

import dev.podrpc.annotation.Encoding;
import java.io.StringWriter;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.dataformat.cbor.CBORFactory;
import tools.jackson.dataformat.cbor.CBORFactoryBuilder;
import tools.jackson.dataformat.cbor.CBORReadFeature;

/** CBOR. The runtime's one mapper binds its values too, so all the user's settings apply. */
final class CborSyntax implements Syntax {
  private final JsonMapper mapper;
  private final CBORFactory factory;

  CborSyntax(JsonMapper mapper) {
    this.mapper = mapper;
    CBORFactoryBuilder builder =
        CBORFactory.builder()
            .disable(CBORReadFeature.READ_UNDEFINED_AS_EMBEDDED_OBJECT)
            .streamReadConstraints(mapper.tokenStreamFactory().streamReadConstraints())
            .streamWriteConstraints(mapper.tokenStreamFactory().streamWriteConstraints());
    for (StreamReadFeature feature : StreamReadFeature.values()) {
      builder.configure(feature, mapper.isEnabled(feature));
    }
    for (StreamWriteFeature feature : StreamWriteFeature.values()) {
      builder.configure(feature, mapper.isEnabled(feature));
    }
    factory = builder.build();
  }

  @Override
  public Encoding encoding() {
    return Encoding.CBOR;
  }

  @Override
  public void check(byte[] message) {
    int maxDepth = factory.streamReadConstraints().getMaxNestingDepth();
    if (new CborScanner(message, 0).skipValue(maxDepth).position() < message.length) {
      throw new WireException("the message goes on after its envelope");
    }
  }

  @Override
  public JsonParser parser(byte[] bytes, int offset, int length) {
    return new JsonLikeParser(
        factory.createParser(ObjectReadContext.empty(), bytes, offset, length), bytes, mapper);
  }

  @Override
  public JsonGenerator generator(MessageBuffer out) {
    return new JsonLikeGenerator(
        factory.createGenerator(ObjectWriteContext.empty(), out), out, mapper);
  }

  @Override
  public @Nullable Slice nextValue(JsonParser parser, Slice whole) {
    JsonToken token = parser.nextToken();
    if (token == JsonToken.END_ARRAY) {
      return null;
    }
    // Unlike JSON's, this parser counts from the start of the array that it was given.
    long start = parser.currentTokenLocation().getByteOffset();
    // The parser would have to copy a string to find its end.
    long end =
        token == JsonToken.VALUE_STRING
            ? new CborScanner(whole.array(), (int) start).skipValue(0).position()
            : parser.skipChildren().currentLocation().getByteOffset();
    return whole.between(start - whole.offset(), end - whole.offset());
  }

  @Override
  public String toJson(Slice value) {
    StringWriter text = new StringWriter();
    try (JsonParser parser = value.parser();
        JsonGenerator json = mapper.createGenerator(text)) {
      for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
        if (token == JsonToken.VALUE_NUMBER_FLOAT) {
          json.writeNumber(parser.getString());
        } else {
          json.copyCurrentEvent(parser);
        }
      }
    }
    return text.toString();
  }
}
