package dev.podrpc.tools;

import java.util.Collection;
import java.util.Comparator;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * The names that podrpc adds to AsyncAPI and to JSON Schema. Users check these documents in, so the
 * names never change.
 */
final class Keywords {
  /** On an operation: how the method is called. */
  static final String METHOD = "x-podrpc";

  /** On an object: other names under which its fields are read, each with the field's own name. */
  static final String ALIASES = "x-aliases";

  /** On a map: the schema of a key before it is turned into text. */
  static final String KEYS = "x-keys";

  /** On an enum: whether a value that is not listed is read as a default. */
  static final String READS_UNKNOWN = "x-reads-unknown";

  /** On an enum: values that are read but never written. */
  static final String ALSO_READS = "x-also-reads";

  /** On the document: its revision. A document without one has none of the keywords below. */
  static final String REVISION = "x-podrpc-revision";

  /** On a value: whether it is declared as optional or nullable. */
  static final String NULLABLE = "x-nullable";

  /** On a value or a class: what affects its JSON, and does not show in its structure. */
  static final String ENCODING = "x-encoding";

  /** On a value, a class or a method: its Bean Validation constraints. */
  static final String CONSTRAINTS = "x-constraints";

  /** On a class that is written as an array: the name of the field at each position. */
  static final String POSITIONS = "x-positions";

  /** On a class that is written as one value that it holds: the schema of that value. */
  static final String VALUE = "x-value";

  /** On an object: whether a field that is not listed is an error. */
  static final String REFUSES_UNKNOWN = "x-refuses-unknown";

  private Keywords() {}

  /** Returns a schema that can take keywords. Those beside a {@code $ref} would be ignored. */
  static ObjectNode extensible(ObjectNode schema) {
    if (schema.has("$ref")) {
      ObjectNode reference = schema.deepCopy();
      schema.removeAll().putArray("allOf").add(reference);
    }
    return schema;
  }

  /** Adds to the list under a keyword what is not in it yet. */
  static void addAll(ObjectNode schema, String keyword, Stream<? extends JsonNode> values) {
    values
        .sorted(Comparator.comparing(JsonNode::toString))
        .forEachOrdered(
            value -> {
              ArrayNode list = extensible(schema).withArrayProperty(keyword);
              if (list.valueStream().noneMatch(value::equals)) {
                list.add(value);
              }
            });
  }

  /** Makes a name that AsyncAPI allows as a key, and that is not taken. */
  static String unique(String name, Collection<String> taken) {
    String base = name.replaceAll("[^\\w.-]", "_");
    String unique = base;
    for (int n = 2; taken.contains(unique); n++) {
      unique = base + "_" + n;
    }
    return unique;
  }
}
