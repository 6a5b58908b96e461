package dev.podrpc.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podrpc.annotation.Encoding;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.json.JsonMapper;

/** JSON in UTF-8. */
record JsonSyntax(JsonMapper mapper) implements Syntax {
  @Override
  public Encoding encoding() {
    return Encoding.JSON;
  }

  @Override
  public JsonParser parser(byte[] bytes, int offset, int length) {
    return mapper.createParser(bytes, offset, length);
  }

  @Override
  public JsonGenerator generator(MessageBuffer out) {
    return mapper.createGenerator(out);
  }

  @Override
  public @Nullable Slice nextValue(JsonParser parser, Slice whole) {
    if (parser.nextToken() == JsonToken.END_ARRAY) {
      return null;
    }
    long start = parser.currentTokenLocation().getByteOffset();
    parser.skipChildren().finishToken();
    return whole.between(start, parser.currentLocation().getByteOffset());
  }

  @Override
  public String toJson(Slice value) {
    return new String(value.toBytes(), UTF_8);
  }
}
