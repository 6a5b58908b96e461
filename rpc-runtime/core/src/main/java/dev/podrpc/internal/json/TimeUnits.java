package dev.podrpc.internal.json;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.deser.std.DelegatingDeserializer;

/**
 * Refuses a time that is a bare whole number, unless its unit has been declared. Jackson reads one
 * as seconds, while Go writes a duration in nanoseconds and JavaScript an instant in milliseconds.
 */
final class TimeUnits extends DelegatingDeserializer {
  /** The year 10000. Any smaller instant is plausible as seconds. */
  private static final long MAX_SECONDS = 253_402_300_800L;

  private final boolean declared;

  TimeUnits(ValueDeserializer<?> standard, boolean declared) {
    super(standard);
    this.declared = declared;
  }

  static boolean handles(Class<?> type) {
    return type == Duration.class
        || type == Instant.class
        || type == OffsetDateTime.class
        || type == ZonedDateTime.class;
  }

  @Override
  protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> standard) {
    return new TimeUnits(standard, declared);
  }

  @Override
  public ValueDeserializer<?> createContextual(
      DeserializationContext context, @Nullable BeanProperty property) {
    JsonFormat.Value format = findFormatOverrides(context, property, handledType());
    return new TimeUnits(
        context.handleSecondaryContextualization(
            _delegatee, property, context.constructType(handledType())),
        format.hasPattern()
            || format.getShape().isNumeric()
            || format.getFeature(JsonFormat.Feature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS) != null);
  }

  @Override
  public Object deserialize(JsonParser parser, DeserializationContext context) {
    if (!parser.hasToken(JsonToken.VALUE_NUMBER_INT)
        || declared
        || !context.isEnabled(DateTimeFeature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS)) {
      return super.deserialize(parser, context);
    }
    long number = parser.getLongValue();
    if (handledType() == Duration.class
        && number != 0
        && !context.isEnabled(DateTimeFeature.WRITE_DURATIONS_AS_TIMESTAMPS)) {
      return context.reportInputMismatch(
          this,
          "the duration %d has no unit; declare one on the field, as in @JsonFormat(shape = NUMBER_INT, pattern = \"NANOS\") for Go, or send text such as \"PT1.5S\"",
          number);
    }
    if (handledType() != Duration.class && number >= MAX_SECONDS) {
      return context.reportInputMismatch(
          this,
          "the time %d is too large to be in seconds; for milliseconds, declare @JsonFormat(without = READ_DATE_TIMESTAMPS_AS_NANOSECONDS) on the field",
          number);
    }
    return super.deserialize(parser, context);
  }
}
