package dev.podrpc.internal.amqp;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The AMQP headers that podrpc adds to a request. Go services ignore them. */
public final class WireHeaders {
  public static final String TIME_LEFT = "podrpc-timeout-ms";
  public static final String SENT_AT = "podrpc-sent-at-ms";
  public static final String VALUE_MASK = "podrpc-path-values";
  public static final String JSON = "application/json";

  private WireHeaders() {}

  /**
   * Reads a header that was sent as a number or as text. Returns -1 if it is missing or neither.
   */
  public static long number(@Nullable Map<String, Object> headers, String name) {
    Object value = headers == null ? null : headers.get(name);
    if (value instanceof Number number) {
      return number.longValue();
    }
    try {
      return value == null ? -1 : Long.parseLong(value.toString());
    } catch (NumberFormatException e) {
      return -1;
    }
  }
}
