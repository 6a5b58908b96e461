package dev.podrpc.tools;

import dev.podrpc.internal.wire.Route;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import tools.jackson.databind.node.ObjectNode;

/** Describes the URIs of a route, so that a request matches only one message of its channel. */
final class UriSchemas {
  private UriSchemas() {}

  /** {@code siblings} are the routes of the same queue. */
  static ObjectNode of(Route route, List<Route> siblings) {
    ObjectNode schema =
        JsonSchemas.node()
            .put("type", "string")
            .put("description", route.path())
            .put("pattern", pattern(route));
    siblings.stream()
        .filter(each -> beats(each, route))
        .map(UriSchemas::pattern)
        .sorted()
        .forEachOrdered(
            each ->
                schema
                    .withObjectProperty("not")
                    .withArrayProperty("anyOf")
                    .addObject()
                    .put("pattern", each));
    return schema;
  }

  /**
   * Whether some URI fits both routes, and goes to the first. A literal beats a variable, from the
   * left.
   */
  private static boolean beats(Route rival, Route route) {
    int size = route.segments().size();
    return rival.verb().equals(route.verb())
        && rival.segments().size() == size
        && IntStream.range(0, size)
            .allMatch(
                i ->
                    rival.isVariable(i)
                        || route.isVariable(i)
                        || rival.segments().get(i).equals(route.segments().get(i)))
        && IntStream.range(0, size)
            .filter(i -> rival.isVariable(i) != route.isVariable(i))
            .limit(1)
            .anyMatch(route::isVariable);
  }

  private static String pattern(Route route) {
    return IntStream.range(0, route.segments().size())
        .mapToObj(
            i ->
                route.isVariable(i)
                    ? "[^/?]+"
                    : route.segments().get(i).replaceAll("[\\\\^$.|?*+()\\[\\]{}]", "\\\\$0"))
        .collect(Collectors.joining("/", "^/", "(\\?.*)?$"));
  }
}
