package dev.podrpc.internal.wire;

import java.util.List;

/** A verb and a path whose segments are literals or {@code {variables}}. */
public record Route(String verb, List<String> segments) {
  /** Answered by the runtime on every per-pod queue. */
  public static final Route PING = parse("GET /v1/ping");

  /** Answered by the runtime on every queue. */
  public static final Route HEALTH = parse("GET /v1/health");

  /** The verb of an event, whose one segment is its type. */
  public static final String EVENT = "EVENT";

  /** Reads {@code "VERB /path"}, which the processor has checked. */
  public static Route parse(String route) {
    int space = route.indexOf(' ');
    return new Route(route.substring(0, space), List.of(route.substring(space + 2).split("/", -1)));
  }

  public String path() {
    return "/" + String.join("/", segments);
  }

  public boolean isVariable(int position) {
    return segments.get(position).startsWith("{");
  }

  @Override
  public String toString() {
    return verb + " " + path();
  }
}
