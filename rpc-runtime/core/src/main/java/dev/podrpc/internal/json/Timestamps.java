package dev.podrpc.internal.json;

import com.fasterxml.jackson.annotation.JsonFormat;
import java.sql.Timestamp;
import java.text.DateFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import tools.jackson.databind.ser.jdk.JavaUtilDateSerializer;
import tools.jackson.databind.ser.std.StdScalarSerializer;
import tools.jackson.databind.util.StdDateFormat;

/**
 * Keeps the digits of a {@code java.sql.Timestamp} that follow its milliseconds. A timestamp that
 * has none, or whose format the user has chosen, is written by Jackson.
 */
final class Timestamps {
  private static final int NANOS_IN_MILLI = 1_000_000;
  private static final int NANOS_IN_SECOND = 1_000_000_000;
  private static final Pattern FRACTION = Pattern.compile("T\\d\\d:\\d\\d:\\d\\d\\.(\\d{3,9})");

  private Timestamps() {}

  static final class Writer extends StdScalarSerializer<Timestamp> {
    private final JavaUtilDateSerializer standard;

    Writer(JavaUtilDateSerializer standard) {
      super(Timestamp.class);
      this.standard = standard;
    }

    @Override
    public ValueSerializer<?> createContextual(
        SerializationContext context, @Nullable BeanProperty property) {
      ValueSerializer<?> chosen = standard.createContextual(context, property);
      JsonFormat.Value format = findFormatOverrides(context, property, standard.handledType());
      boolean isNumber =
          format.getShape().isNumeric()
              || (format.getShape() != JsonFormat.Shape.STRING
                  && context.isEnabled(DateTimeFeature.WRITE_DATES_AS_TIMESTAMPS));
      return !isNumber
              && !format.hasPattern()
              && context.getConfig().getDateFormat() instanceof StdDateFormat
              && chosen instanceof JavaUtilDateSerializer text
          ? new Writer(text)
          : chosen;
    }

    @Override
    public void serialize(Timestamp value, JsonGenerator json, SerializationContext context) {
      int nanos = value.getNanos();
      if (nanos % NANOS_IN_MILLI == 0) {
        standard.serialize(value, json, context);
        return;
      }
      String text = ((DateFormat) context.getConfig().getDateFormat().clone()).format(value);
      String digits =
          Integer.toString(NANOS_IN_SECOND + nanos).substring(1, nanos % 1000 == 0 ? 7 : 10);
      json.writeString(text.replaceFirst("\\.\\d{3}", "." + digits));
    }

    @Override
    public void acceptJsonFormatVisitor(JsonFormatVisitorWrapper visitor, JavaType type) {
      standard.acceptJsonFormatVisitor(visitor, type);
    }
  }

  static final class Reader extends DelegatingDeserializer {
    Reader(ValueDeserializer<?> standard) {
      super(standard);
    }

    @Override
    protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> standard) {
      return new Reader(standard);
    }

    @Override
    public @Nullable Object deserialize(JsonParser parser, DeserializationContext context) {
      Matcher fraction =
          FRACTION.matcher(parser.hasToken(JsonToken.VALUE_STRING) ? parser.getString() : "");
      Object value = super.deserialize(parser, context);
      if (value instanceof Timestamp timestamp && fraction.find()) {
        int nanos = Integer.parseInt((fraction.group(1) + "000000").substring(0, 9));
        // The pattern SSSSSS writes 123 ms as 000123, which is not a fraction of a second.
        if (nanos / NANOS_IN_MILLI == timestamp.getNanos() / NANOS_IN_MILLI) {
          timestamp.setNanos(nanos);
        }
      }
      return value;
    }
  }
}
