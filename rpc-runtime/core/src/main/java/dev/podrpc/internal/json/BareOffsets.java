package dev.podrpc.internal.json;

import java.time.OffsetDateTime;
import java.util.regex.Pattern;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.std.DelegatingDeserializer;

/**
 * Reads an {@code Instant} whose offset has no colon, as Asterisk writes it. Jackson takes that
 * form for an {@code OffsetDateTime} alone.
 */
final class BareOffsets extends DelegatingDeserializer {
  private static final Pattern BARE = Pattern.compile("[-\\d]{10}T[:.\\d]{8,18}[+-]\\d{4}");

  BareOffsets(ValueDeserializer<?> standard) {
    super(standard);
  }

  @Override
  protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> standard) {
    return new BareOffsets(standard);
  }

  @Override
  public Object deserialize(JsonParser parser, DeserializationContext context) {
    return parser.hasToken(JsonToken.VALUE_STRING) && BARE.matcher(parser.getString()).matches()
        ? context.readValue(parser, OffsetDateTime.class).toInstant()
        : super.deserialize(parser, context);
  }
}
