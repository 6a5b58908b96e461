package dev.podrpc.tools;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;

/** Compares what two schemas say beyond their structure: nullness, encoding and constraints. */
final class KeywordComparison {
  private final Document before;
  private final Document after;
  private final List<BreakingChange> changes;
  private final MessageKind kind;

  KeywordComparison(
      Document before, Document after, List<BreakingChange> changes, MessageKind kind) {
    this.before = before;
    this.after = after;
    this.changes = changes;
    this.kind = kind;
  }

  /** Compares one value that both sides have. */
  void compare(String place, JsonNode old, JsonNode now) {
    if (before.isFirstRevision() || after.isFirstRevision()) {
      return;
    }
    if (old.has(Keywords.NULLABLE) != now.has(Keywords.NULLABLE)) {
      changes.add(
          new BreakingChange(
              place,
              now.has(Keywords.NULLABLE)
                  ? "the value can now be absent, and the old side may read that as zero or empty"
                  : "the value can no longer be absent, but the old side may still leave it out",
              SchemaComparison.ADD_A_FIELD));
    }
    List<JsonNode> oldEncoding = before.listed(old, Keywords.ENCODING);
    List<JsonNode> newEncoding = after.listed(now, Keywords.ENCODING);
    if (!Set.copyOf(oldEncoding).equals(Set.copyOf(newEncoding))) {
      changes.add(
          new BreakingChange(
              place,
              "the way in which it is written or read changed from "
                  + text(oldEncoding)
                  + " to "
                  + text(newEncoding),
              SchemaComparison.ADD_A_FIELD));
    }
    List<JsonNode> oldConstraints = before.listed(old, Keywords.CONSTRAINTS);
    for (JsonNode constraint : after.listed(now, Keywords.CONSTRAINTS)) {
      if (oldConstraints.stream().noneMatch(each -> ConstraintRules.implies(each, constraint))) {
        tightened(place, constraint);
      }
    }
  }

  /** Checks a field that only the new side's object has. */
  void checkAdded(String place, JsonNode oldObject, JsonNode field) {
    if (oldObject.has(Keywords.REFUSES_UNKNOWN)) {
      changes.add(
          new BreakingChange(
              place,
              "the field is new, and the old side refuses unknown fields",
              "First release a mapper that ignores unknown fields"));
    }
    for (JsonNode constraint : field.path(Keywords.CONSTRAINTS)) {
      boolean isOnElements = constraint.has(Constraints.PART) && !field.has(Keywords.NULLABLE);
      if (!isOnElements
          && !ConstraintRules.allowsMissing(constraint, field.has(Keywords.NULLABLE))) {
        tightened(place, constraint);
      }
    }
  }

  /** A reply is not validated, so its constraints do not count. */
  private void tightened(String place, JsonNode constraint) {
    if (kind != MessageKind.REPLY) {
      boolean isEvent = kind == MessageKind.EVENT;
      changes.add(
          new BreakingChange(
              place,
              "the constraint "
                  + ConstraintRules.text(constraint)
                  + " is new or tighter, so "
                  + (isEvent
                      ? "subscribers may refuse the events of old publishers"
                      : "old callers may get a 400"),
              isEvent
                  ? "Add it when every publisher, and every event that waits in a queue, meets it"
                  : "Add it when every caller meets it"));
    }
  }

  private static String text(List<JsonNode> encoding) {
    return encoding.isEmpty()
        ? "the default"
        : encoding.stream().map(each -> each.asString("")).collect(Collectors.joining(" and "));
  }
}
