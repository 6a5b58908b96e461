package dev.podrpc.internal.transport.amqp.pack;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.wire.Data;
import dev.podrpc.internal.wire.Framing;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/**
 * The format of a pack. It is an ordinary envelope, so that a pod which does not know packs answers
 * with a 404. It has the encoding of its members. Its index gives the length of each message, so
 * they are cut out without being parsed, and a broken one cannot harm the others.
 */
public final class Pack {
  /** The AMQP type of a pack. */
  public static final String TYPE = "podrpc.pack";

  /**
   * The AMQP type of a reply whose method is quick, from a pod that reads packs. In a pack, it is
   * the name of a header.
   */
  public static final String QUICK = "podrpc.quick";

  /** In a pack of control messages, the header that has a member's AMQP type. */
  public static final String MEMBER_TYPE = "podrpc-type";

  public static final int MAX_BYTES = 32 * 1024;
  public static final int MAX_MEMBERS = 32;

  /** A larger message gains little from sharing. */
  public static final int MAX_MEMBER_BYTES = 4096;

  private static final int OVERHEAD_BYTES = 128;

  /** No contract can have this verb, so no route of an older pod can match. */
  private static final String VERB = "PACK";

  private static final Data REPLIES =
      json ->
          json.writeNumberProperty("status_code", 207)
              .writeStringProperty("data_type", "podrpc_pack");

  /** One call's message, with its correlation id. A header's value is a number or a text. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Member(String id, Map<String, Object> headers, byte[] message) {
    public boolean isSmall() {
      return bytes() <= MAX_MEMBER_BYTES;
    }

    public Encoding encoding() {
      return Framing.encodingOf(message);
    }

    /** About how much it takes in a pack. */
    int bytes() {
      int bytes = OVERHEAD_BYTES + message.length;
      for (Map.Entry<String, Object> header : headers.entrySet()) {
        bytes +=
            header.getValue() instanceof String text ? header.getKey().length() + text.length() : 0;
      }
      return bytes;
    }
  }

  private Pack() {}

  /** Divides items into runs that each fit in a pack. Those of one encoding keep their order. */
  public static <T> List<List<T>> divide(List<T> items, Function<T, Member> member, int maxBytes) {
    List<List<T>> runs = new ArrayList<>();
    for (Encoding encoding : Encoding.values()) {
      List<T> run = null;
      int bytes = 0;
      for (T item : items) {
        Member next = member.apply(item);
        if (next.encoding() != encoding) {
          continue;
        }
        int size = next.bytes();
        if (run == null || run.size() == MAX_MEMBERS || bytes + size > maxBytes) {
          run = new ArrayList<>();
          runs.add(run);
          bytes = OVERHEAD_BYTES;
        }
        run.add(item);
        bytes += size;
      }
    }
    return runs;
  }

  public static byte[] ofRequests(List<Member> members) {
    return write(
        json ->
            json.writeStringProperty("uri", "/podrpc/v1/pack")
                .writeStringProperty("method", VERB)
                .writeStringProperty("data_type", Framing.mediaType(members.get(0).encoding())),
        members);
  }

  public static byte[] ofReplies(List<Member> members) {
    return write(REPLIES, members);
  }

  /** Returns null if the bytes are not a pack. */
  public static @Nullable List<Member> read(byte[] pack) {
    try (JsonParser parser = Framing.parser(pack)) {
      if (parser.nextToken() != JsonToken.START_OBJECT
          || !moveTo(parser, "data", JsonToken.START_OBJECT)
          || !moveTo(parser, "members", JsonToken.START_ARRAY)) {
        return null;
      }
      List<Entry> index = new ArrayList<>();
      while (parser.nextToken() == JsonToken.START_OBJECT && index.size() <= MAX_MEMBERS) {
        index.add(readEntry(parser));
      }
      return index.isEmpty()
              || index.size() > MAX_MEMBERS
              || !moveTo(parser, "messages", JsonToken.START_ARRAY)
          ? null
          : cut(pack, parser.currentLocation().getByteOffset(), index);
    } catch (JacksonException e) {
      return null;
    }
  }

  private record Entry(String id, Map<String, Object> headers, int bytes) {}

  private static byte[] write(Data envelope, List<Member> members) {
    return Framing.wrap(
        members.get(0).encoding(),
        json -> {
          envelope.write(json);
          json.writeObjectPropertyStart("data").writeArrayPropertyStart("members");
          members.forEach(member -> writeEntry(json, member));
          json.writeEndArray().writeName("messages");
        },
        members.stream().map(member -> ByteBuffer.wrap(member.message())).toList());
  }

  private static void writeEntry(JsonGenerator json, Member member) {
    json.writeStartObject()
        .writeStringProperty("id", member.id())
        .writeNumberProperty("bytes", member.message().length)
        .writeObjectPropertyStart("headers");
    for (Map.Entry<String, Object> header : member.headers().entrySet()) {
      if (header.getValue() instanceof Long number) {
        json.writeNumberProperty(header.getKey(), number);
      } else {
        json.writeStringProperty(header.getKey(), String.valueOf(header.getValue()));
      }
    }
    json.writeEndObject().writeEndObject();
  }

  private static boolean moveTo(JsonParser parser, String field, JsonToken start) {
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      if (parser.nextToken() == start && name.equals(field)) {
        return true;
      }
      parser.skipChildren();
    }
    return false;
  }

  private static Entry readEntry(JsonParser parser) {
    String id = "";
    int bytes = -1;
    Map<String, Object> headers = new HashMap<>();
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      JsonToken value = parser.nextToken();
      if (name.equals("id")) {
        id = parser.getValueAsString("");
      } else if (name.equals("bytes") && value == JsonToken.VALUE_NUMBER_INT) {
        bytes = parser.getIntValue();
      } else if (name.equals("headers") && value == JsonToken.START_OBJECT) {
        for (String header = parser.nextName(); header != null; header = parser.nextName()) {
          headers.put(
              header,
              parser.nextToken() == JsonToken.VALUE_NUMBER_INT
                  ? (Object) parser.getLongValue()
                  : parser.getValueAsString(""));
          parser.skipChildren();
        }
      }
      parser.skipChildren();
    }
    return new Entry(id, headers, bytes);
  }

  private static @Nullable List<Member> cut(byte[] pack, long start, List<Entry> index) {
    List<Member> members = new ArrayList<>(index.size());
    int gap = Framing.gap(Framing.encodingOf(pack));
    long from = start;
    for (Entry entry : index) {
      long to = from + entry.bytes();
      if (from < 0
          || entry.bytes() < 0
          || to + gap > pack.length
          || (gap > 0 && pack[(int) to] != ',' && pack[(int) to] != ']')) {
        return null;
      }
      members.add(
          new Member(entry.id(), entry.headers(), Arrays.copyOfRange(pack, (int) from, (int) to)));
      from = to + gap;
    }
    return members;
  }
}
