package dev.podrpc.internal.json;

import org.jspecify.annotations.Nullable;

/** The libraries whose values Jackson can send only with a module. */
enum Library {
  GUAVA("com.google.common.", "tools.jackson.datatype:jackson-datatype-guava"),
  JODA_TIME("org.joda.time.", "tools.jackson.datatype:jackson-datatype-joda"),
  JODA_MONEY("org.joda.money.", "tools.jackson.datatype:jackson-datatype-joda-money"),
  ECLIPSE_COLLECTIONS(
      "org.eclipse.collections.", "tools.jackson.datatype:jackson-datatype-eclipse-collections"),
  HPPC("com.carrotsearch.hppc.", "tools.jackson.datatype:jackson-datatype-hppc"),
  PCOLLECTIONS("org.pcollections.", "tools.jackson.datatype:jackson-datatype-pcollections"),
  JAVAX_MONEY("javax.money.", "tools.jackson.datatype:jackson-datatype-javax-money"),
  JSON_ORG("org.json.", "tools.jackson.datatype:jackson-datatype-json-org"),
  VAVR("io.vavr.", "io.vavr:vavr-jackson, in a version for Jackson 3"),
  PROTOBUF(
      "com.google.protobuf.",
      "com.hubspot.jackson:jackson-datatype-protobuf, in a version for Jackson 3");

  private final String prefix;
  private final String module;

  Library(String prefix, String module) {
    this.prefix = prefix;
    this.module = module;
  }

  /** The library that a class is from. A generated message is from protobuf, by its parent. */
  static @Nullable Library of(Class<?> type) {
    for (Library library : values()) {
      if (type.getName().startsWith(library.prefix)) {
        return library;
      }
    }
    Class<?> parent = type.getSuperclass();
    return parent != null && of(parent) == PROTOBUF ? PROTOBUF : null;
  }

  String advice() {
    return "needs a Jackson module. Add "
        + module
        + ", and register it with RpcRuntime.Builder.json. If the module does not cover this class, register a serializer and a deserializer of your own";
  }
}
