package dev.podrpc.internal.json;

import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.util.ClassUtil;

/**
 * Refuses a number or a time that is written as a very long string. Converting digits to a big
 * number takes time that grows with the square of their count. Jackson limits the length of JSON
 * numbers, but not everywhere that it reads a number from a string.
 */
final class ShortScalars extends DelegatingDeserializer {
  private static final int MAX_CHARS = StreamReadConstraints.DEFAULT_MAX_NUM_LEN;

  ShortScalars(ValueDeserializer<?> standard) {
    super(standard);
  }

  static boolean handles(Class<?> type) {
    return ExactNumbers.handles(type)
        || (ClassUtil.isJDKClass(type) && Number.class.isAssignableFrom(type))
        || type.getPackageName().equals("java.time");
  }

  @Override
  protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> standard) {
    return new ShortScalars(standard);
  }

  @Override
  public Object deserialize(JsonParser parser, DeserializationContext context) {
    if (parser.hasToken(JsonToken.VALUE_STRING) && parser.getStringLength() > MAX_CHARS) {
      return context.reportInputMismatch(
          this, "a %s can have at most %d characters", handledType().getSimpleName(), MAX_CHARS);
    }
    return super.deserialize(parser, context);
  }
}
