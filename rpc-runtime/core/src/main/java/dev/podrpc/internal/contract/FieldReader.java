package dev.podrpc.internal.contract;

import dev.podrpc.internal.contract.MethodDescriptor.Param;
import dev.podrpc.internal.contract.MethodDescriptor.Place;
import dev.podrpc.internal.wire.Slice;
import dev.podrpc.internal.wire.Text;
import dev.podrpc.internal.wire.ValueCodec;
import dev.podrpc.internal.wire.WireException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;

/** Reads the fields of a JSON object into an array, as Jackson would read a record's components. */
final class FieldReader {

  private final List<Param> params;
  private final List<ValueCodec> codecs;
  private final int[] fields;
  private final Map<String, Integer> indexes = new HashMap<>();
  private final boolean refusesUnknown;

  /** Reads those of {@code params} that are fields. Each has the codec at its own index. */
  FieldReader(List<Param> params, List<ValueCodec> codecs, boolean refusesUnknown) {

    this.params = params;
    this.codecs = codecs;
    this.refusesUnknown = refusesUnknown;
    fields =
        IntStream.range(0, params.size())
            .filter(i -> params.get(i).place() == Place.FIELD)
            .toArray();
    for (int index : fields) {
      indexes.put(params.get(index).key(), index);
      params.get(index).aliases().forEach(alias -> indexes.putIfAbsent(alias, index));
    }
  }

  void read(@Nullable Slice data, @Nullable Object[] values) {
    boolean[] given = new boolean[values.length];
    if (data != null && (fields.length > 0 || refusesUnknown)) {
      try (JsonParser parser = data.parser()) {
        readObject(parser, values, given);
      } catch (JacksonException e) {
        throw WireException.at("data", e);
      }
    }
    for (int index : fields) {
      if (!given[index] && params.get(index).required()) {
        throw params.get(index).missing();
      }
      if (values[index] == null) {
        values[index] = codecs.get(index).missingField();
      }
    }
  }

  private void readObject(JsonParser parser, @Nullable Object[] values, boolean[] given) {
    if (parser.nextToken() != JsonToken.START_OBJECT) {
      throw new WireException("field \"data\" is not a JSON object");
    }
    for (String name = parser.nextName(); name != null; name = parser.nextName()) {
      parser.nextToken();
      Integer index = indexes.get(name);
      if (index != null) {
        values[index] = codecs.get(index).read(parser, name);
        given[index] = true;
      } else if (refusesUnknown) {
        throw new WireException("field " + Text.quote(name) + " is not a parameter of the method");
      } else {
        parser.skipChildren();
      }
    }
  }
}
