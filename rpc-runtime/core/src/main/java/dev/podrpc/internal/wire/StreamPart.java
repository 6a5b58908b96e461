package dev.podrpc.internal.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podrpc.annotation.Encoding;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * One message of a stream, in either direction. One with no items shows that its sender is alive.
 *
 * @param pod where the pod is reached, or null in a part that a caller sends
 * @param first how many items were sent before this message
 * @param reply the envelope that ends the call after these items, or null
 * @param credit a pod's credit for the caller's items. A part that has it has nothing else.
 */
@SuppressWarnings("ArrayRecordComponent")
public record StreamPart(
    @Nullable Pod pod,
    long first,
    List<Slice> items,
    boolean end,
    byte @Nullable [] reply,
    @Nullable Credit credit) {
  public static final int STATUS = 206;
  public static final String DATA_TYPE = "podrpc_stream";

  /** More than a message takes beside its items. */
  static final int OVERHEAD_BYTES = 1024;

  private static final int MAX_ADDRESS_BYTES = 255;

  /**
   * How a caller reaches the pod.
   *
   * @param control its control queue
   * @param resume its lasting address, or empty if the stream cannot resume
   * @param packBytes the size of the largest pack that its control queue takes, or zero for none
   */
  public record Pod(String control, String resume, int packBytes) {}

  public static StreamPart ofItems(@Nullable Pod pod, long first, List<Slice> items, boolean end) {
    return new StreamPart(pod, first, items, end, null, null);
  }

  public static StreamPart ofReply(@Nullable Pod pod, long first, byte[] reply) {
    return new StreamPart(pod, first, List.of(), false, reply, null);
  }

  public static StreamPart ofCredit(Pod pod, Credit credit) {
    return new StreamPart(pod, 0, List.of(), false, null, credit);
  }

  /**
   * Divides the items among parts of at most so many bytes. A larger item gets a part of its own.
   */
  List<StreamPart> divide(int maxBytes) {
    if (items.size() <= 1) {
      return List.of(this);
    }
    List<StreamPart> parts = new ArrayList<>();
    int from = 0;
    long bytes = 0;
    for (int to = 0; to < items.size(); to++) {
      int size = items.get(to).length() + 1;
      if (to > from && bytes + size > maxBytes) {
        parts.add(ofItems(pod, first + from, items.subList(from, to), false));
        from = to;
        bytes = 0;
      }
      bytes += size;
    }
    parts.add(ofItems(pod, first + from, items.subList(from, items.size()), end));
    return parts;
  }

  byte[] write(Encoding encoding) {
    List<ByteBuffer> values = new ArrayList<>(items.size());
    items.forEach(item -> values.add(item.asBuffer()));
    return Framing.wrap(
        encoding, this::writeHead, reply == null ? values : List.of(ByteBuffer.wrap(reply)));
  }

  private void writeHead(JsonGenerator json) {
    json.writeNumberProperty("status_code", STATUS)
        .writeStringProperty("data_type", DATA_TYPE)
        .writeObjectPropertyStart("data");
    if (pod != null) {
      json.writeStringProperty("control", pod.control());
      if (!pod.resume().isEmpty()) {
        json.writeStringProperty("resume", pod.resume());
      }
      if (pod.packBytes() > 0) {
        json.writeNumberProperty("pack_bytes", pod.packBytes());
      }
    }
    if (credit != null) {
      json.writeObjectPropertyStart("credit")
          .writeNumberProperty("items", credit.items())
          .writeNumberProperty("bytes", credit.bytes())
          .writeNumberProperty("received", credit.received())
          .writeBooleanProperty("repeat", credit.wantsRepeat())
          .writeBooleanProperty("done", credit.isDone())
          .writeEndObject();
    } else {
      json.writeNumberProperty("first", first).writeBooleanProperty("end", end);
    }
    json.writeName(reply == null ? "items" : "reply");
  }

  /** Reads the data of an envelope. Returns null if a field is missing or makes no sense. */
  static @Nullable StreamPart read(Slice data) {
    String control = "";
    String resume = "";
    int packBytes = 0;
    long first = -1;
    boolean end = false;
    List<Slice> items = List.of();
    List<Slice> reply = List.of();
    Credit credit = null;
    try (JsonParser parser = data.parser()) {
      parser.nextToken();
      for (String name = parser.nextName(); name != null; name = parser.nextName()) {
        parser.nextToken();
        switch (name) {
          case "control" -> control = parser.getValueAsString("");
          case "resume" -> resume = parser.getValueAsString("");
          case "pack_bytes" -> packBytes = parser.getValueAsInt();
          case "first" -> first = parser.getLongValue();
          case "end" -> end = parser.getBooleanValue();
          case "items" -> items = readArray(parser, data);
          case "reply" -> reply = readArray(parser, data);
          case "credit" -> credit = readCredit(parser);
          default -> {}
        }
        parser.skipChildren();
      }
    }
    return control.getBytes(UTF_8).length > MAX_ADDRESS_BYTES
            || resume.getBytes(UTF_8).length > MAX_ADDRESS_BYTES
            || (first < 0 && credit == null)
        ? null
        : new StreamPart(
            control.isEmpty() ? null : new Pod(control, resume, packBytes),
            first,
            items,
            end,
            reply.isEmpty() ? null : reply.get(0).toBytes(),
            credit);
  }

  private static List<Slice> readArray(JsonParser parser, Slice data) {
    List<Slice> values = new ArrayList<>();
    if (parser.hasToken(JsonToken.START_ARRAY)) {
      for (Slice value = data.nextValue(parser); value != null; value = data.nextValue(parser)) {
        values.add(value);
      }
    }
    return values;
  }

  private static @Nullable Credit readCredit(JsonParser parser) {
    if (!parser.hasToken(JsonToken.START_OBJECT)) {
      return null;
    }
    Map<String, Long> fields = new HashMap<>();
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      parser.nextToken();
      fields.put(name, parser.getValueAsLong()); // True reads as 1.
      parser.skipChildren();
    }
    return new Credit(
        fields.getOrDefault("items", 0L),
        fields.getOrDefault("bytes", Long.MAX_VALUE),
        fields.getOrDefault("received", 0L),
        fields.getOrDefault("repeat", 0L) > 0,
        fields.getOrDefault("done", 0L) > 0);
  }
}
