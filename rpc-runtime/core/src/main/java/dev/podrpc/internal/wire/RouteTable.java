package dev.podrpc.internal.wire;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Finds what a request's path leads to, in a time that does not grow with the number of routes. It
 * is filled by one thread and then only read.
 */
public final class RouteTable<T> {
  private final Map<String, Node<T>> byVerb = new HashMap<>();
  private int deepest;

  /** Adds a route, unless one of that shape is there; then it returns what that one leads to. */
  public @Nullable T add(Route route, T value) {
    Node<T> node = byVerb.computeIfAbsent(route.verb(), verb -> new Node<>());
    for (int i = 0; i < route.segments().size(); i++) {
      node = route.isVariable(i) ? node.variable() : node.literal(route.segments().get(i));
    }
    deepest = Math.max(deepest, route.segments().size());
    T earlier = node.value;
    if (earlier == null) {
      node.value = value;
    }
    return earlier;
  }

  /**
   * Finds the route of a URI. A literal beats a variable, from the left.
   *
   * @param valueMask a bit for each segment that the caller knows to be a value, even if it reads
   *     like another route's literal
   */
  public @Nullable Match<T> match(String verb, String uri, int valueMask) {
    Node<T> root = byVerb.get(verb);
    if (root == null || !uri.startsWith("/")) {
      return null;
    }
    int query = uri.indexOf('?');
    String[] segments = uri.substring(1, query < 0 ? uri.length() : query).split("/", deepest + 1);
    T value = root.find(segments, 0, valueMask);
    if (value == null && valueMask != 0) {
      value = root.find(segments, 0, 0);
    }
    return value == null
        ? null
        : new Match<>(value, Arrays.asList(segments), query < 0 ? "" : uri.substring(query + 1));
  }

  /** What a URI leads to, with its parts still escaped. */
  public record Match<T>(T value, List<String> segments, String query) {}

  private static final class Node<T> {
    private final Map<String, Node<T>> literals = new HashMap<>();
    private @Nullable Node<T> variable;
    private @Nullable T value;

    Node<T> literal(String segment) {
      return literals.computeIfAbsent(segment, key -> new Node<>());
    }

    Node<T> variable() {
      if (variable == null) {
        variable = new Node<>();
      }
      return variable;
    }

    @Nullable T find(String[] segments, int position, int valueMask) {
      if (position == segments.length) {
        return value;
      }
      String segment = segments[position];
      boolean isValue = position < Integer.SIZE && (valueMask >>> position & 1) != 0;
      Node<T> literal =
          isValue || literals.isEmpty() ? null : literals.get(Escapes.decodePath(segment));
      T found = literal == null ? null : literal.find(segments, position + 1, valueMask);
      if (found == null && variable != null && !segment.isEmpty()) {
        return variable.find(segments, position + 1, valueMask);
      }
      return found;
    }
  }
}
