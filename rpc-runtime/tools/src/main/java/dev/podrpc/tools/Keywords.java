package dev.podrpc.tools;

import java.util.Collection;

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

  private Keywords() {}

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
