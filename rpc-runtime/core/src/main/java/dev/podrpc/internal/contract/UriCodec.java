package dev.podrpc.internal.contract;

import dev.podrpc.internal.contract.MethodDescriptor.Place;
import dev.podrpc.internal.wire.Escapes;
import dev.podrpc.internal.wire.Route;
import dev.podrpc.internal.wire.RouteTable;
import dev.podrpc.internal.wire.Text;
import dev.podrpc.internal.wire.ValueCodec;
import dev.podrpc.internal.wire.WireException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.StringTokenizer;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Puts a method's arguments into its path and query, and takes them out again. */
final class UriCodec {
  private final MethodDescriptor descriptor;
  private final List<Variable> path = new ArrayList<>();
  private final Map<String, QueryKey> query = new LinkedHashMap<>();
  private final Map<String, QueryKey> aliases = new HashMap<>();
  private final RouteTable<Route> siblings;
  private final int valueMask;

  UriCodec(MethodDescriptor descriptor, List<ValueCodec> codecs) {
    this.descriptor = descriptor;
    this.siblings = descriptor.contract().routes(descriptor.perPod());
    int mask = 0;
    for (int index : descriptor.indexesOf(Place.PATH)) {
      String key = descriptor.params().get(index).key();
      int segment = descriptor.route().segments().indexOf("{" + key + "}");
      path.add(new Variable(key, index, segment, codecs.get(index)));
      if (segment < Integer.SIZE && !codecs.get(index).type().hasRawClass(UUID.class)) {
        mask |= 1 << segment;
      }
    }
    valueMask = mask;
    path.sort(Comparator.comparingInt(Variable::segment));
    Arrays.stream(descriptor.indexesOf(Place.QUERY))
        .boxed()
        .sorted(Comparator.comparingInt(index -> descriptor.params().get(index).position()))
        .forEach(
            index -> {
              String key = descriptor.params().get(index).key();
              ValueCodec codec = codecs.get(index);
              query.put(
                  key,
                  new QueryKey(
                      key,
                      index,
                      codec,
                      codec.type().isCollectionLikeType() ? codec.elements() : null));
              descriptor
                  .params()
                  .get(index)
                  .aliases()
                  .forEach(alias -> aliases.put(alias, query.get(key)));
            });
  }

  /** A bit for each segment whose value could be mistaken for a literal. */
  int valueMask() {
    return valueMask;
  }

  String write(@Nullable Object[] arguments) {
    StringBuilder uri = new StringBuilder(80);
    List<String> segments = descriptor.route().segments();
    for (int segment = 0, next = 0; segment < segments.size(); segment++) {
      uri.append('/');
      if (descriptor.route().isVariable(segment)) {
        Variable variable = path.get(next++);
        variable.write(arguments[variable.index()], uri);
      } else {
        uri.append(segments.get(segment));
      }
    }
    if (valueMask != 0) {
      refuseAnotherRoute(uri.toString());
    }
    if (!query.isEmpty()) {
      int start = uri.append('?').length();
      for (QueryKey key : query.values()) {
        Object value = arguments[key.index()];
        if (value != null) {
          key.write(value, uri.append(uri.length() == start ? "" : "&"));
        }
      }
    }
    return uri.toString();
  }

  void read(RouteTable.Match<?> match, @Nullable Object[] arguments) {
    for (Variable variable : path) {
      arguments[variable.index()] = variable.read(match.segments().get(variable.segment()));
    }
    if (query.isEmpty()) {
      return;
    }
    Map<String, StringJoiner> given = new HashMap<>();
    for (StringTokenizer pairs = new StringTokenizer(match.query(), "&"); pairs.hasMoreTokens(); ) {
      String[] pair = pairs.nextToken().split("=", 2);
      String name = Escapes.decodeQuery(pair[0]);
      QueryKey key = query.getOrDefault(name, aliases.get(name));
      // A repeated key adds to a list. For one value the first wins, as in Go.
      if (key != null && (key.elements() != null || !given.containsKey(key.key()))) {
        given
            .computeIfAbsent(key.key(), absent -> new StringJoiner(","))
            .add(pair.length == 2 ? pair[1] : "");
      }
    }
    for (QueryKey key : query.values()) {
      StringJoiner text = given.get(key.key());
      if (text == null && descriptor.params().get(key.index()).required()) {
        throw descriptor.params().get(key.index()).missing();
      }
      arguments[key.index()] = text == null ? key.missing() : key.read(text.toString());
    }
  }

  /**
   * Refuses a path whose value spells another route, as the id "count" does beside {@code
   * /books/count}. A Go server would run that other method.
   */
  private void refuseAnotherRoute(String uri) {
    RouteTable.Match<Route> match = siblings.match(descriptor.route().verb(), uri, 0);
    if (match != null && !match.value().equals(descriptor.route())) {
      throw new IllegalArgumentException(
          "the path " + Text.quote(uri) + " belongs to the route " + match.value());
    }
  }

  private static String decoded(@Nullable String text, String key) {
    if (text == null) {
      throw new WireException("field \"" + key + "\": broken percent-encoding");
    }
    return text;
  }

  private record Variable(String key, int index, int segment, ValueCodec codec) {
    void write(@Nullable Object value, StringBuilder uri) {
      try {
        String text = value == null ? "" : codec.toText(value);
        if (text.isEmpty()) {
          throw new IllegalArgumentException(value == null ? "it is null" : "it is empty");
        }
        Escapes.encodePath(text, uri);
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("bad path value {" + key + "}: " + e.getMessage(), e);
      }
    }

    Object read(String escaped) {
      Object value = codec.fromText(decoded(Escapes.decodePath(escaped), key), key);
      if (value == null) {
        throw new WireException("field \"" + key + "\" has no value");
      }
      return value;
    }
  }

  private record QueryKey(String key, int index, ValueCodec codec, @Nullable ValueCodec elements) {
    void write(Object value, StringBuilder uri) {
      Escapes.encodeQuery(key, uri);
      uri.append('=');
      try {
        if (elements == null) {
          Escapes.encodeQuery(codec.toText(value), uri);
        } else {
          writeList((Collection<?>) value, elements, uri);
        }
      } catch (IllegalArgumentException e) {
        throw new IllegalArgumentException("bad query value " + key + ": " + e.getMessage(), e);
      }
    }

    private static void writeList(Collection<?> values, ValueCodec elements, StringBuilder uri) {
      int start = uri.length();
      String separator = "";
      for (Object value : values) {
        if (value == null) {
          throw new IllegalArgumentException("it holds a null");
        }
        Escapes.encodeQuery(elements.toText(value), uri.append(separator));
        separator = ",";
      }
      if (uri.length() == start && !values.isEmpty()) {
        throw new IllegalArgumentException(
            "a list of one empty string would arrive as an empty list");
      }
    }

    @Nullable Object read(String escaped) {
      if (elements == null) {
        return codec.fromText(decoded(Escapes.decodeQuery(escaped), key), key);
      }
      // Go's url.Values escapes the commas of a joined list, and no id or number holds one.
      boolean commaFree =
          elements.type().hasRawClass(UUID.class)
              || elements.type().isTypeOrSubTypeOf(Number.class);
      List<@Nullable Object> values = new ArrayList<>();
      if (!escaped.isEmpty()) {
        for (String part : escaped.split(commaFree ? ",|%2[Cc]" : ",", -1)) {
          values.add(elements.fromText(decoded(Escapes.decodeQuery(part), key), key));
        }
      }
      return codec.collect(values);
    }

    @Nullable Object missing() {
      return codec.type().isPrimitive() ? codec.missingField() : null;
    }
  }
}
