package dev.podrpc.internal.transport.amqp;

import com.rabbitmq.client.AMQP;
import dev.podrpc.internal.wire.Credit;
import dev.podrpc.internal.wire.Framing;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The AMQP headers that podrpc adds to a request. Go services ignore them. */
public final class WireHeaders {
  public static final String TIME_LEFT = "podrpc-timeout-ms";
  public static final String SENT_AT = "podrpc-sent-at-ms";
  public static final String VALUE_MASK = "podrpc-path-values";

  /** How many times a request was delivered before a pod put this copy back in its queue. */
  public static final String DELIVERIES = "podrpc-deliveries";

  /**
   * How many times a pod has given a request back, or moved it to a side queue, without starting
   * it.
   */
  public static final String MOVES = "podrpc-moves";

  /** Tells a pod which of its copies the broker has returned. */
  public static final String COPY = "podrpc-copy";

  /** What tells two copies of one delayed request from two requests. */
  public static final String DELAYED_ID = "podrpc-delayed-id";

  /** When a delayed request falls due, in Unix milliseconds on its caller's clock. */
  public static final String DUE_AT = "podrpc-due-at-ms";

  /**
   * Comes before the name of each of the user's headers, so that none can be taken for one of the
   * broker's.
   */
  public static final String USER_PREFIX = "podrpc-h-";

  /** Never sent: see {@link FrameFilter}. */
  static final String UNREADABLE = "podrpc-unreadable";

  /**
   * How many items of a stream the pod may have sent in all. A request that has it accepts a
   * stream.
   */
  public static final String STREAM_ITEMS = "podrpc-stream-items";

  /** The pod starts no further item once it has sent this many bytes of items in all. */
  public static final String STREAM_BYTES = "podrpc-stream-bytes";

  /** In a request: the deadline is for the stream's opening, and not for its first item. */
  public static final String STREAM_SILENT = "podrpc-stream-silent";

  /** In a request: the caller can resume the stream. */
  public static final String STREAM_RESUME = "podrpc-stream-resume";

  /**
   * In a request: the caller sends a stream. The value is how many milliseconds a single result may
   * take after the end of that stream.
   */
  public static final String STREAM_INPUT = "podrpc-stream-input";

  /** In a credit: how many items have arrived. */
  public static final String STREAM_RECEIVED = "podrpc-stream-received";

  /** In a credit: the items after those are to be sent again. */
  public static final String STREAM_REPEAT = "podrpc-stream-repeat";

  /** In a control message: the reply address of the request, if the caller has a new one by now. */
  public static final String ORIGIN = "podrpc-origin";

  /** In word that a pod is back: how long ago it may have become unreachable, in milliseconds. */
  public static final String GONE_FOR = "podrpc-gone-ms";

  /** In a copy of an event: the exchange that it was published to. */
  public static final String EXCHANGE = "podrpc-exchange";

  /** How many times an event has been put off, because its handler failed. */
  public static final String RETRIES = "podrpc-retries";

  /** Why an event was given up. */
  public static final String FAILURE = "podrpc-failure";

  /** When an event was given up, in Unix milliseconds. */
  public static final String FAILED_AT = "podrpc-failed-at-ms";

  /** Lets a question for a key's owner reach any pod's lease. */
  public static final String LOOKUP = "podrpc-lookup";

  /** In a reply: how many milliseconds its request waited. It is left out for zero. */
  public static final String WAITED = "podrpc-waited-ms";

  /** The size of the largest pack of replies that the caller reads. */
  public static final String PACK_BYTES = "podrpc-pack-bytes";

  private WireHeaders() {}

  /** The content type is for people and their tools, since a message shows its own encoding. */
  public static String contentType(byte[] message) {
    return Framing.mediaType(Framing.encodingOf(message));
  }

  /** Reads a header as text, or returns null if it is missing. */
  public static @Nullable String text(AMQP.BasicProperties properties, String name) {
    Map<String, Object> headers = properties.getHeaders();
    return headers == null ? null : Objects.toString(headers.get(name), null);
  }

  /** The user's headers, by their names in lower case. */
  public static Map<String, String> ofUser(AMQP.BasicProperties properties) {
    Map<String, String> found = Map.of();
    for (Map.Entry<String, Object> header :
        Objects.requireNonNullElse(properties.getHeaders(), Map.<String, Object>of()).entrySet()) {
      if (header.getKey().regionMatches(true, 0, USER_PREFIX, 0, USER_PREFIX.length())
          && header.getValue() != null) {
        found = found.isEmpty() ? new HashMap<>() : found;
        found.put(
            header.getKey().substring(USER_PREFIX.length()).toLowerCase(Locale.ROOT),
            header.getValue() instanceof byte[] bytes
                ? new String(bytes, StandardCharsets.UTF_8)
                : header.getValue().toString());
      }
    }
    return found;
  }

  /** The credit that a message gives. A limit that it leaves out is -1. */
  public static Credit credit(AMQP.BasicProperties properties) {
    return new Credit(
        number(properties.getHeaders(), STREAM_ITEMS),
        number(properties.getHeaders(), STREAM_BYTES),
        Math.max(0, number(properties.getHeaders(), STREAM_RECEIVED)),
        number(properties.getHeaders(), STREAM_REPEAT) > 0,
        false);
  }

  /** Says why a message arrived without its content, or returns null if it is whole. */
  public static @Nullable String unreadable(AMQP.BasicProperties properties) {
    return text(properties, UNREADABLE);
  }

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
