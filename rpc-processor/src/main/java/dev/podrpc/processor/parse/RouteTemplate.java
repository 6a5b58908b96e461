package dev.podrpc.processor.parse;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A route as it is written in {@code @Rpc}, split into its parts. */
record RouteTemplate(String verb, String path, List<String> queryKeys) {
  /** It names no parameter, and so leaves them all to the body. */
  static final RouteTemplate EMPTY = new RouteTemplate("", "/", List.of());

  private static final Set<String> VERBS = Set.of("GET", "POST", "PUT", "PATCH", "DELETE");
  private static final Set<String> RESERVED = Set.of("GET /v1/ping", "GET /v1/health");
  private static final String TEXT = "[^\\p{IsWhite_Space}\\p{Cc}\\p{Cs}%{}?#]+";
  private static final Pattern SEGMENT = Pattern.compile(TEXT + "|\\{" + TEXT + "}");
  private static final Pattern KEY = Pattern.compile("(?!.*=)" + TEXT);
  private static final Pattern VARIABLE = Pattern.compile("\\{[^}]*}");

  /** Splits any text; {@link #flaw} says whether it was a route. */
  static RouteTemplate split(String text) {
    String[] verbAndRest = text.split(" ", 2);
    String[] pathAndQuery = (verbAndRest.length == 2 ? verbAndRest[1] : "").split("\\?", 2);
    List<String> keys =
        pathAndQuery.length == 2 ? List.of(pathAndQuery[1].split("&", -1)) : List.of();
    return new RouteTemplate(verbAndRest[0], pathAndQuery[0], keys);
  }

  /** What is wrong with it, as the rest of a sentence. */
  Optional<String> flaw() {
    if (!VERBS.contains(verb)) {
      return Optional.of("does not open with GET, POST, PUT, PATCH or DELETE and a space");
    }
    if (!path.startsWith("/")) {
      return Optional.of("has no path that starts with '/' after one space");
    }
    for (String segment : segments()) {
      if (segment.isEmpty()) {
        return Optional.of("has an empty segment");
      }
      if (!SEGMENT.matcher(segment).matches()) {
        return Optional.of(
            "has the segment '"
                + segment
                + "', which is neither one whole {variable} nor text without spaces and %{}?#");
      }
    }
    for (String key : queryKeys) {
      if (!KEY.matcher(key).matches()) {
        return Optional.of("has the query key '" + key + "', which is not a bare name");
      }
    }
    return Stream.of(variables(), queryKeys)
        .flatMap(RouteTemplate::repeated)
        .findFirst()
        .map(name -> "names '" + name + "' twice");
  }

  List<String> variables() {
    return segments().stream()
        .filter(segment -> segment.startsWith("{"))
        .map(segment -> segment.substring(1, segment.length() - 1))
        .toList();
  }

  String withoutQuery() {
    return verb + " " + path;
  }

  /** What a server tells routes apart by. */
  String shape() {
    return VARIABLE.matcher(withoutQuery()).replaceAll("{}");
  }

  boolean isReserved() {
    return RESERVED.contains(withoutQuery());
  }

  private List<String> segments() {
    return List.of(path.substring(1).split("/", -1));
  }

  private static Stream<String> repeated(List<String> names) {
    Set<String> seen = new HashSet<>();
    return names.stream().filter(name -> !seen.add(name));
  }
}
