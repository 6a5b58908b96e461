package dev.podrpc.tools;

import dev.podrpc.internal.contract.MethodDescriptor;
import dev.podrpc.internal.contract.MethodDescriptor.Param;
import dev.podrpc.internal.contract.MethodDescriptor.Place;
import java.util.List;
import java.util.Locale;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Describes the session key or the pool key of a method, and compares two such descriptions. */
final class RoutingKeys {
  private static final String CREATE = "create";
  private static final String OR_ANY_POD = "orAnyPod";

  private RoutingKeys() {}

  static ObjectNode describe(MethodDescriptor method, MethodDescriptor.Key key) {
    Param param = method.params().get(key.index());
    boolean session = key.kind().isSession();
    ObjectNode node =
        JsonSchemas.node()
            .put("kind", session ? "session" : "pool")
            .put(session ? CREATE : OR_ANY_POD, key.kind().usesSharedQueue())
            .put("queue", method.contract().queues().shared())
            .put("in", param.place().name().toLowerCase(Locale.ROOT));
    return param.place() == Place.BODY ? node : node.put("name", param.key());
  }

  /** Compares two methods that have the same queue and route. */
  static void compare(
      Document.Operation old, Document.Operation now, List<BreakingChange> changes) {
    JsonNode before = old.key();
    JsonNode after = now.key();
    if (before.isMissingNode() != after.isMissingNode()) {
      JsonNode key = before.isMissingNode() ? after : before;
      changes.add(
          new BreakingChange(
              old.id(),
              "a %s key was %s, so old and new callers choose their pods in different ways"
                  .formatted(text(key, "kind"), before.isMissingNode() ? "added" : "removed"),
              key.path(OR_ANY_POD).asBoolean(false)
                  ? "With orAnyPod the calls still arrive, so accept this change if any pod can answer them"
                  : Compatibility.ADD_A_METHOD));
      return;
    }
    if (before.isMissingNode()) {
      return;
    }
    if (!text(before, "queue").equals(text(after, "queue"))) {
      changes.add(
          new BreakingChange(
              old.id(),
              "the queue that its keys belong to changed from %s to %s, so old and new sides do not find each other's keys"
                  .formatted(text(before, "queue"), text(after, "queue")),
              Compatibility.SERVE_BOTH_QUEUES));
    }
    if (!isSameParameter(old, now)) {
      changes.add(
          new BreakingChange(
              old.id(),
              "the key changed from %s to %s, so old and new sides route a call by different values"
                  .formatted(parameter(before), parameter(after)),
              Compatibility.ADD_A_METHOD));
    }
    for (String option : List.of(CREATE, OR_ANY_POD)) {
      if (before.path(option).asBoolean(false) && !after.path(option).asBoolean(false)) {
        changes.add(
            new BreakingChange(
                old.id(),
                option + " was turned off, so a call now fails if no pod has its key",
                "First have the pods take their keys with claim or join, and then accept this change"));
      }
    }
  }

  /** A path variable is known by its position, and a field may be renamed through an alias. */
  private static boolean isSameParameter(Document.Operation old, Document.Operation now) {
    String place = text(old.key(), "in");
    String oldName = text(old.key(), "name");
    String newName = text(now.key(), "name");
    if (!place.equals(text(now.key(), "in"))) {
      return false;
    }
    if (place.equals("path")) {
      return old.variables().indexOf(oldName) == now.variables().indexOf(newName);
    }
    JsonNode fields = place.equals("query") ? now.call().path("query") : now.request();
    return oldName.equals(newName) || text(fields.path(Keywords.ALIASES), oldName).equals(newName);
  }

  private static String parameter(JsonNode key) {
    return switch (text(key, "in")) {
      case "path" -> "the path value " + text(key, "name");
      case "query" -> "the query value " + text(key, "name");
      case "field" -> "the field " + text(key, "name");
      default -> "the body";
    };
  }

  private static String text(JsonNode node, String field) {
    return node.path(field).asString("");
  }
}
