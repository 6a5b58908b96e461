package dev.podrpc.processor.model;

import java.util.List;

/** The name of a class: its package, and its simple names from the outermost inwards. */
public record ClassRef(String packageName, List<String> simpleNames) {
  public static final ClassRef OBJECT = new ClassRef("java.lang", List.of("Object"));

  public String simpleName() {
    return simpleNames.get(simpleNames.size() - 1);
  }

  public String canonicalName() {
    return (packageName.isEmpty() ? "" : packageName + ".") + String.join(".", simpleNames);
  }
}
