package dev.podrpc.internal.transport.amqp.pack;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podrpc.internal.wire.Text;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.json.JsonFactory;

/**
 * The format of a pack. It is an ordinary envelope, so that a pod which does not know packs answers
 * with a 404. Its index gives the length of each message, so they are cut out without being parsed,
 * and a broken one cannot harm the others.
 */
public final class Pack {
  /** The AMQP type of a pack. */
  public static final String TYPE = "podrpc.pack";

  /**
   * The AMQP type of a reply whose method is quick, from a pod that reads packs. In a pack, it is
   * the name of a header.
   */
  public static final String QUICK = "podrpc.quick";

  public static final int MAX_BYTES = 32 * 1024;
  public static final int MAX_MEMBERS = 32;

  /** A larger message gains little from sharing. */
  public static final int MAX_MEMBER_BYTES = 4096;

  private static final int OVERHEAD_BYTES = 128;
  private static final JsonFactory JSON = new JsonFactory();

  /** No contract can have this verb, so no route of an older pod can match. */
  private static final String REQUESTS =
      "{\"uri\":\"/podrpc/v1/pack\",\"method\":\"PACK\",\"data_type\":\"application/json\"";

  private static final String REPLIES = "{\"status_code\":207,\"data_type\":\"podrpc_pack\"";

  /** One call's message, with its correlation id. A header's value is a number or a text. */
  @SuppressWarnings("ArrayRecordComponent")
  public record Member(String id, Map<String, Object> headers, byte[] message) {
    public boolean isSmall() {
      return bytes() <= MAX_MEMBER_BYTES;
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

  /** Divides items into runs that each fit in a pack. */
  public static <T> List<List<T>> divide(List<T> items, Function<T, Member> member, int maxBytes) {
    List<List<T>> runs = new ArrayList<>();
    int start = 0;
    int bytes = OVERHEAD_BYTES;
    for (int i = 0; i < items.size(); i++) {
      int size = member.apply(items.get(i)).bytes();
      if (i > start && (i - start == MAX_MEMBERS || bytes + size > maxBytes)) {
        runs.add(items.subList(start, i));
        start = i;
        bytes = OVERHEAD_BYTES;
      }
      bytes += size;
    }
    runs.add(items.subList(start, items.size()));
    return runs;
  }

  public static byte[] ofRequests(List<Member> members) {
    return write(REQUESTS, members);
  }

  public static byte[] ofReplies(List<Member> members) {
    return write(REPLIES, members);
  }

  /** Returns null if the bytes are not a pack. */
  public static @Nullable List<Member> read(byte[] pack) {
    try (JsonParser parser = JSON.createParser(ObjectReadContext.empty(), pack)) {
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

  private static byte[] write(String envelope, List<Member> members) {
    StringBuilder index = new StringBuilder(envelope).append(",\"data\":{\"members\":[");
    int size = 0;
    for (Member member : members) {
      index
          .append(size == 0 ? "" : ",")
          .append("{\"id\":")
          .append(Text.json(member.id()))
          .append(",\"bytes\":")
          .append(member.message().length)
          .append(",\"headers\":{");
      String comma = "";
      for (Map.Entry<String, Object> header : member.headers().entrySet()) {
        index
            .append(comma)
            .append(Text.json(header.getKey()))
            .append(':')
            .append(
                header.getValue() instanceof Long number
                    ? number
                    : Text.json(String.valueOf(header.getValue())));
        comma = ",";
      }
      index.append("}}");
      size += member.message().length + 1;
    }
    byte[] head = index.append("],\"messages\":[").toString().getBytes(UTF_8);
    ByteBuffer pack = ByteBuffer.allocate(head.length + size + 2).put(head);
    members.forEach(member -> pack.put(member.message()).put((byte) ','));
    return pack.position(pack.position() - 1).put("]}}".getBytes(UTF_8)).array();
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
      } else if (name.equals("bytes")) {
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
    long from = start;
    for (Entry entry : index) {
      long to = from + entry.bytes();
      if (from < 0
          || entry.bytes() < 0
          || to >= pack.length
          || (pack[(int) to] != ',' && pack[(int) to] != ']')) {
        return null;
      }
      members.add(
          new Member(entry.id(), entry.headers(), Arrays.copyOfRange(pack, (int) from, (int) to)));
      from = to + 1;
    }
    return members;
  }
}
