package dev.podrpc.internal.json;

import java.math.BigDecimal;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.deser.std.DelegatingDeserializer;

/**
 * Refuses a number that its Java type cannot hold, where Jackson would wrap it or make it infinite,
 * and takes a whole number however it is written: {@code 3}, {@code 3.0} or {@code 3e0}.
 */
final class ExactNumbers extends DelegatingDeserializer {
  private static final Map<Class<?>, Function<BigDecimal, Number>> WHOLE =
      Map.of(
          byte.class,
          BigDecimal::byteValueExact,
          Byte.class,
          BigDecimal::byteValueExact,
          short.class,
          BigDecimal::shortValueExact,
          Short.class,
          BigDecimal::shortValueExact,
          int.class,
          BigDecimal::intValueExact,
          Integer.class,
          BigDecimal::intValueExact,
          long.class,
          BigDecimal::longValueExact,
          Long.class,
          BigDecimal::longValueExact);
  private static final Set<Class<?>> FLOATING =
      Set.of(float.class, Float.class, double.class, Double.class);

  private final @Nullable Function<BigDecimal, Number> whole;
  private final boolean isByte;

  ExactNumbers(ValueDeserializer<?> standard) {
    super(standard);
    whole = WHOLE.get(handledType());
    isByte = handledType() == byte.class || handledType() == Byte.class;
  }

  static boolean handles(Class<?> type) {
    return WHOLE.containsKey(type) || FLOATING.contains(type);
  }

  @Override
  protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> standard) {
    return new ExactNumbers(standard);
  }

  @Override
  public Object deserialize(JsonParser parser, DeserializationContext context) {
    if (whole == null) {
      Object value = super.deserialize(parser, context);
      boolean overflowed =
          value instanceof Number number
              && Double.isInfinite(number.doubleValue())
              && !parser.getString().contains("Inf");
      return overflowed ? doesNotFit(parser, context) : value;
    }
    // Jackson checks the range of integer tokens itself, but for 128 to 255 as a byte.
    if (isByte || parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT)) {
      try {
        return whole.apply(new BigDecimal(parser.getString()));
      } catch (ArithmeticException | NumberFormatException e) {
        return doesNotFit(parser, context);
      }
    }
    return super.deserialize(parser, context);
  }

  private Object doesNotFit(JsonParser parser, DeserializationContext context) {
    return context.reportInputMismatch(
        this, "%s does not fit in %s", parser.getString(), handledType().getSimpleName());
  }
}
