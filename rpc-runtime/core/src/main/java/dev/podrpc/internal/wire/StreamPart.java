package dev.podrpc.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.json.JsonMapper;

/**
 * One message of a stream. One with no items shows that the pod is alive.
 *
 * @param control the pod's control queue, which also tells two runs of one request apart
 * @param first how many items were sent before this message
 */
public record StreamPart(String control, long first, List<Slice> items, boolean end) {
  public static final int STATUS = 206;
  public static final String DATA_TYPE = "podrpc_stream";

  /** More than a message takes beside its items. */
  static final int OVERHEAD_BYTES = 1024;

  /** Puts items that are JSON already in an envelope. */
  public static byte[] write(String control, long first, List<byte[]> items, boolean end) {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    out.writeBytes(
        ("{\"status_code\":"
                + STATUS
                + ",\"data_type\":\""
                + DATA_TYPE
                + "\",\"data\":{\"control\":"
                + Text.json(control)
                + ",\"first\":"
                + first
                + ",\"end\":"
                + end
                + ",\"items\":[")
            .getBytes(UTF_8));
    for (int i = 0; i < items.size(); i++) {
      if (i > 0) {
        out.write(',');
      }
      out.writeBytes(items.get(i));
    }
    out.writeBytes("]}}".getBytes(UTF_8));
    return out.toByteArray();
  }

  /** Returns null for any other message, including one that cannot be read. */
  public static @Nullable StreamPart read(Envelopes envelopes, byte[] message) {
    try {
      Reply reply = envelopes.readReply(message);
      return reply.dataType().equals(DATA_TYPE) && reply.data() != null
          ? read(envelopes.mapper(), reply.data())
          : null;
    } catch (WireException | JacksonException e) {
      return null;
    }
  }

  private static @Nullable StreamPart read(JsonMapper mapper, Slice data) {
    String control = "";
    long first = -1;
    boolean end = false;
    List<Slice> items = new ArrayList<>();
    try (JsonParser parser = data.parser(mapper)) {
      parser.nextToken();
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        JsonToken value = parser.nextToken();
        if (name.equals("items") && value == JsonToken.START_ARRAY) {
          while (parser.nextToken() != JsonToken.END_ARRAY) {
            items.add(data.valueAt(parser));
          }
        }
        switch (name) {
          case "control" -> control = parser.getValueAsString("");
          case "first" -> first = parser.getLongValue();
          case "end" -> end = parser.getBooleanValue();
          default -> {}
        }
        parser.skipChildren();
      }
    }
    return control.isEmpty() || control.getBytes(UTF_8).length > 255 || first < 0
        ? null
        : new StreamPart(control, first, items, end);
  }
}
