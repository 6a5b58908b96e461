package dev.podrpc.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.json.JsonMapper;

/**
 * One message of a stream. One with no items shows that the pod is alive.
 *
 * @param control the pod's control queue
 * @param resume the pod's lasting address, or empty if the stream cannot resume
 * @param first how many items were sent before this message
 * @param error the reply that ends a stream which can resume, or null
 */
public record StreamPart(
    String control,
    String resume,
    long first,
    List<Slice> items,
    boolean end,
    @Nullable Slice error) {
  public static final int STATUS = 206;
  public static final String DATA_TYPE = "podrpc_stream";

  /** More than a message takes beside its items. */
  static final int OVERHEAD_BYTES = 1024;

  /**
   * Divides the items among parts of at most so many bytes. A larger item gets a part of its own.
   */
  List<StreamPart> divide(int maxBytes) {
    List<StreamPart> parts = new ArrayList<>();
    int from = 0;
    long bytes = 0;
    for (int to = 0; to < items.size(); to++) {
      int size = items.get(to).length() + 1;
      if (to > from && bytes + size > maxBytes) {
        parts.add(
            new StreamPart(control, resume, first + from, items.subList(from, to), false, null));
        from = to;
        bytes = 0;
      }
      bytes += size;
    }
    parts.add(
        new StreamPart(
            control, resume, first + from, items.subList(from, items.size()), end, null));
    if (error != null) {
      parts.add(new StreamPart(control, resume, first + items.size(), List.of(), false, error));
    }
    return parts;
  }

  /** Puts the items, which are JSON already, in an envelope. */
  byte[] toJson() {
    ByteArrayOutputStream out = new ByteArrayOutputStream();
    String start =
        "{\"status_code\":"
            + STATUS
            + ",\"data_type\":\""
            + DATA_TYPE
            + "\",\"data\":{\"control\":"
            + Text.json(control)
            + (resume.isEmpty() ? "" : ",\"resume\":" + Text.json(resume))
            + (error == null ? "" : ",\"error\":" + error)
            + ",\"first\":"
            + first
            + ",\"end\":"
            + end
            + ",\"items\":[";
    out.writeBytes(start.getBytes(UTF_8));
    for (int i = 0; i < items.size(); i++) {
      if (i > 0) {
        out.write(',');
      }
      items.get(i).writeTo(out);
    }
    out.writeBytes("]}}".getBytes(UTF_8));
    return out.toByteArray();
  }

  /** Reads the data of an envelope. Returns null if a field is missing or makes no sense. */
  static @Nullable StreamPart read(JsonMapper mapper, Slice data) {
    String control = "";
    String resume = "";
    Slice error = null;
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
          case "resume" -> resume = parser.getValueAsString("");
          case "error" -> error = value == JsonToken.START_OBJECT ? data.valueAt(parser) : null;
          case "first" -> first = parser.getLongValue();
          case "end" -> end = parser.getBooleanValue();
          default -> {}
        }
        parser.skipChildren();
      }
    }
    return control.isEmpty()
            || control.getBytes(UTF_8).length > 255
            || resume.getBytes(UTF_8).length > 255
            || first < 0
        ? null
        : new StreamPart(control, resume, first, items, end, error);
  }
}
