package dev.podrpc.internal.amqp;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What podrpc adds to a request. It travels in AMQP headers, which Go's services ignore. */
final class Headers {
  static final String TIME_LEFT = "podrpc-timeout-ms";
  static final String SENT_AT = "podrpc-sent-at-ms";
  static final String VALUE_MASK = "podrpc-path-values";
  static final String JSON = "application/json";

  private Headers() {}

  /** A header's number, whichever way its sender typed it, or -1. */
  static long number(@Nullable Map<String, Object> headers, String name) {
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
