package dev.podrpc.tools;

import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Compares an old and a new schema by their structure. In a mixed fleet, every value goes both from
 * an old sender to a new reader and the other way, so each side must be able to read all that the
 * other writes.
 */
final class SchemaComparison {
  static final String ADD_A_FIELD =
      "Add a new field or method with the new type, and remove the old one when nothing uses it";

  /** The first revision wrote out a class that holds a view of itself, to at least this depth. */
  private static final int UNROLLED_DEPTH = 20;

  private final Document before;
  private final Document after;
  private final List<BreakingChange> changes;
  private final KeywordComparison keywords;

  /** The pairs of schemas that have been compared, since a class can hold itself. */
  private final IdentityHashMap<JsonNode, Set<JsonNode>> compared = new IdentityHashMap<>();

  private int depth;

  SchemaComparison(
      Document before, Document after, List<BreakingChange> changes, MessageKind kind) {
    this.before = before;
    this.after = after;
    this.changes = changes;
    keywords = new KeywordComparison(before, after, changes, kind);
  }

  void compare(String place, JsonNode oldSchema, JsonNode newSchema) {
    keywords.compare(place, oldSchema, newSchema);
    JsonNode old = before.resolve(oldSchema);
    JsonNode now = after.resolve(newSchema);
    if (isCutOff(before, old)
        || isCutOff(after, now)
        || isByteBuffer(before, old, now)
        || isByteBuffer(after, now, old)
        || !compared
            .computeIfAbsent(old, absent -> Collections.newSetFromMap(new IdentityHashMap<>()))
            .add(now)) {
      return;
    }
    depth++;
    if (!before.isFirstRevision()
        && !after.isFirstRevision()
        && (old.has(Keywords.VALUE) || now.has(Keywords.VALUE))) {
      compare(
          place,
          old.has(Keywords.VALUE) ? old.get(Keywords.VALUE) : old,
          now.has(Keywords.VALUE) ? now.get(Keywords.VALUE) : now);
    } else if (hasPositions(before, old, now) && hasPositions(after, now, old)) {
      comparePositions(place, old, now);
    } else {
      compareStructure(place, old, now);
    }
    depth--;
  }

  private boolean isCutOff(Document document, JsonNode schema) {
    return document.isFirstRevision() && depth >= UNROLLED_DEPTH && schema.isEmpty();
  }

  /** The first revision shows a {@code ByteBuffer} as an array of integers that have no format. */
  private static boolean isByteBuffer(Document document, JsonNode schema, JsonNode other) {
    return document.isFirstRevision()
        && typeOf(schema).equals("array")
        && typeOf(schema.path("items")).equals("integer")
        && typeOf(other).equals("string (byte)");
  }

  /**
   * The first revision shows a class that is written as an array as an object, in the same order.
   */
  private static boolean hasPositions(Document document, JsonNode schema, JsonNode other) {
    return schema.has(Keywords.POSITIONS)
        || (document.isFirstRevision()
            && other.has(Keywords.POSITIONS)
            && typeOf(schema).equals("object"));
  }

  private void comparePositions(String place, JsonNode old, JsonNode now) {
    List<String> oldNames = positions(old);
    List<String> newNames = positions(now);
    Positions.compare(place + ".", oldNames, newNames, changes);
    if (oldNames.size() != newNames.size()) {
      changes.add(
          new BreakingChange(
              place,
              "the array changed from " + oldNames.size() + " fields to " + newNames.size(),
              ADD_A_FIELD));
      return;
    }
    for (int i = 0; i < oldNames.size(); i++) {
      compare(place + "." + oldNames.get(i), fieldAt(old, i), fieldAt(now, i));
    }
  }

  private static List<String> positions(JsonNode schema) {
    return List.copyOf(
        schema.has(Keywords.POSITIONS)
            ? texts(schema.get(Keywords.POSITIONS))
            : schema.path("properties").propertyNames());
  }

  private static JsonNode fieldAt(JsonNode schema, int position) {
    return schema.has(Keywords.POSITIONS)
        ? schema.path("items").path(position)
        : schema.path("properties").path(positions(schema).get(position));
  }

  private void compareStructure(String place, JsonNode old, JsonNode now) {
    if (!typeOf(old).equals(typeOf(now))) {
      changes.add(
          new BreakingChange(
              place, "the type changed from " + typeOf(old) + " to " + typeOf(now), ADD_A_FIELD));
      return;
    }
    compareFields(place, old, now);
    compareAddedFields(place, old, now);
    compareChoices(place, "enum value", texts(old.path("enum")), texts(now.path("enum")), old, now);
    Map<String, JsonNode> oldSubtypes = subtypes(old);
    Map<String, JsonNode> newSubtypes = subtypes(now);
    compareChoices(place, "subtype", oldSubtypes.keySet(), newSubtypes.keySet(), old, now);
    oldSubtypes.forEach(
        (id, subtype) -> {
          if (newSubtypes.containsKey(id)) {
            compare(place + "(" + id + ")", subtype, newSubtypes.get(id));
          }
        });
    compareParts(place + "[]", old.path("items"), now.path("items"));
    compareParts(place + "{}", old.path("additionalProperties"), now.path("additionalProperties"));
    compareParts(place + " (its keys)", old.path(Keywords.KEYS), now.path(Keywords.KEYS));
    compareParts(place, old.path("allOf"), now.path("allOf"));
  }

  private void compareParts(String place, JsonNode old, JsonNode now) {
    if (old.isArray()) {
      for (int i = 0; i < old.size(); i++) {
        compare(place, old.get(i), now.path(i));
      }
    } else if (!old.isMissingNode() || !now.isMissingNode()) {
      compare(place, old, now);
    }
  }

  private void compareFields(String place, JsonNode old, JsonNode now) {
    Set<String> requiredBefore = new HashSet<>();
    for (Map.Entry<String, JsonNode> field : old.path("properties").properties()) {
      String name = field.getKey();
      String newName = reads(now, name);
      if (newName == null) {
        changes.add(
            new BreakingChange(
                place + "." + name,
                "the field was removed or renamed, and a side that expects it reads a missing field as zero, with no error",
                "To rename it in Java, keep its wire name with @JsonProperty(\""
                    + name
                    + "\"). Remove it only when nothing reads it"));
        continue;
      }
      if (!name.equals(reads(old, newName))) {
        changes.add(
            new BreakingChange(
                place + "." + name,
                "the field is now written as " + newName + ", which the old side does not read",
                "First release @JsonAlias(\""
                    + newName
                    + "\") under the old name, and swap the two names when every process has that"));
      }
      if (texts(old.path("required")).contains(name)) {
        requiredBefore.add(newName);
      }
      compare(place + "." + name, field.getValue(), now.path("properties").path(newName));
    }
    for (String name : texts(now.path("required"))) {
      if (!requiredBefore.contains(name)) {
        changes.add(
            new BreakingChange(
                place + "." + name,
                "the field is newly required, and old senders may leave it out",
                "Add it as optional, and require it when every sender sets it"));
      }
    }
  }

  private void compareAddedFields(String place, JsonNode old, JsonNode now) {
    for (Map.Entry<String, JsonNode> field : now.path("properties").properties()) {
      String name = field.getKey();
      String oldName = reads(old, name);
      if (oldName == null) {
        keywords.checkAdded(place + "." + name, old, field.getValue());
      } else if (!name.equals(reads(now, oldName))) {
        changes.add(
            new BreakingChange(
                place + "." + name,
                "the old side reads this name into its field " + oldName,
                "Give the new field another name"));
      }
    }
  }

  private void compareChoices(
      String place,
      String kind,
      Set<String> oldChoices,
      Set<String> newChoices,
      JsonNode old,
      JsonNode now) {
    for (String choice : newChoices) {
      if (!oldChoices.contains(choice) && !alsoReads(old, choice)) {
        changes.add(
            new BreakingChange(
                place,
                "the old side cannot read the new " + kind + " " + choice,
                kind.equals("subtype")
                    ? "Release it everywhere before anything sends it"
                    : "First release a constant with @JsonEnumDefaultValue, or release the value everywhere before anything sends it"));
      }
    }
    for (String choice : oldChoices) {
      if (!newChoices.contains(choice) && !texts(now.path(Keywords.ALSO_READS)).contains(choice)) {
        changes.add(
            new BreakingChange(
                place,
                "the "
                    + kind
                    + " "
                    + choice
                    + " was removed or renamed, and the old side may still send it",
                "Keep it until nothing sends it"));
      }
    }
  }

  private static boolean alsoReads(JsonNode schema, String choice) {
    return schema.path(Keywords.READS_UNKNOWN).asBoolean(false)
        || texts(schema.path(Keywords.ALSO_READS)).contains(choice);
  }

  /** The field into which an object reads a name, or null if it ignores that name. */
  private static @Nullable String reads(JsonNode object, String name) {
    return object.path("properties").has(name)
        ? name
        : object.path(Keywords.ALIASES).path(name).stringValue(null);
  }

  private static String typeOf(JsonNode schema) {
    Set<String> kinds =
        schema.path("type").isString()
            ? Set.of(schema.get("type").asString())
            : texts(schema.path("type"));
    String kind =
        kinds.stream()
            .filter(each -> !each.equals("null"))
            .findFirst()
            .orElse(schema.has("anyOf") ? "subtypes" : "any");
    if (schema.has(Keywords.POSITIONS)) {
      return "array of fields";
    }
    if (schema.has("enum")) {
      return "enum";
    }
    if (schema.has("additionalProperties") || schema.has("uniqueItems")) {
      return kind.equals("array") ? "set" : "map";
    }
    // A primitive reads null as zero.
    boolean isBox = kinds.contains("null") && kind.matches("integer|number|boolean");
    return (isBox ? "nullable " : "")
        + kind
        + (schema.has("format") ? " (" + schema.get("format").asString("") + ")" : "");
  }

  private static Map<String, JsonNode> subtypes(JsonNode schema) {
    Map<String, JsonNode> byId = new LinkedHashMap<>();
    schema.path("anyOf").forEach(each -> byId.put(each.path("title").asString(""), each));
    return byId;
  }

  private static Set<String> texts(JsonNode array) {
    return array
        .valueStream()
        .filter(JsonNode::isString)
        .map(JsonNode::asString)
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }
}
