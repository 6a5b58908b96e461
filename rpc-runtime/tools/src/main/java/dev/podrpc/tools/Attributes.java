package dev.podrpc.tools;

import java.lang.annotation.Annotation;
import java.lang.reflect.Array;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Reads annotations by reflection, so that their library need not be a dependency. */
final class Attributes {
  private Attributes() {}

  /** The attributes that differ from their defaults, by name. */
  static Map<String, Object> given(Annotation annotation) {
    Map<String, Object> given = new TreeMap<>();
    for (Method attribute : annotation.annotationType().getDeclaredMethods()) {
      if (attribute.isSynthetic()) {
        continue;
      }
      try {
        attribute.trySetAccessible();
        Object value = attribute.invoke(annotation);
        if (!Objects.deepEquals(value, attribute.getDefaultValue())) {
          given.put(attribute.getName(), value);
        }
      } catch (ReflectiveOperationException e) {
        throw new IllegalArgumentException(attribute + " cannot be read", e);
      }
    }
    return given;
  }

  /** An annotation much as source code spells it. The text is the same on every JDK. */
  static String text(String name, Map<String, Object> attributes) {
    return "@"
        + name
        + (attributes.isEmpty()
            ? ""
            : attributes.entrySet().stream()
                .map(each -> each.getKey() + "=" + text(each.getValue()))
                .collect(Collectors.joining(", ", "(", ")")));
  }

  /** An attribute's value. A class has its simple name, so that it can move to another package. */
  static String text(Object value) {
    if (value instanceof Annotation nested) {
      return text(nested.annotationType().getSimpleName(), given(nested));
    }
    if (value.getClass().isArray()) {
      return IntStream.range(0, Array.getLength(value))
          .mapToObj(i -> text(Array.get(value, i)))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    return value instanceof Class<?> type ? type.getSimpleName() : value.toString();
  }
}
