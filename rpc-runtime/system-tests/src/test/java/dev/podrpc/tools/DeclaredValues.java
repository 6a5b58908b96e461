package dev.podrpc.tools;

import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.type.TypeFactory;

/** Makes the values that a declaration allows, with many that are absent, empty or zero. */
final class DeclaredValues {
  private final Random random;

  DeclaredValues(Random random) {
    this.random = random;
  }

  @Nullable Object of(AnnotatedType type) throws ReflectiveOperationException {
    if (type.isAnnotationPresent(Nullable.class) && random.nextInt(3) == 0) {
      return null;
    }
    boolean isZero = random.nextInt(3) == 0;
    Class<?> raw = TypeFactory.rawClass(type.getType());
    if (type instanceof AnnotatedParameterizedType generic) {
      List<@Nullable Object> items = new ArrayList<>();
      if (!isZero) {
        items.add(of(generic.getAnnotatedActualTypeArguments()[0]));
      }
      return raw == Optional.class ? items.stream().findFirst() : items;
    }
    if (raw.isRecord()) {
      List<@Nullable Object> values = new ArrayList<>();
      for (RecordComponent component : raw.getRecordComponents()) {
        values.add(of(component.getAnnotatedType()));
      }
      return raw.getConstructors()[0].newInstance(values.toArray());
    }
    Instant time = Instant.ofEpochMilli(random.nextLong(1L << 41));
    return switch (raw.getSimpleName()) {
      case "int", "Integer" -> isZero ? 0 : random.nextInt();
      case "long" -> isZero ? 0L : random.nextLong();
      case "double" -> random.nextDouble();
      case "String" -> isZero ? "" : "text" + random.nextInt();
      case "UUID" -> new UUID(random.nextLong(), random.nextLong());
      case "Instant" -> time;
      case "OffsetDateTime" -> time.atOffset(ZoneOffset.ofHours(2));
      case "LocalDate" -> LocalDate.ofEpochDay(random.nextInt(40_000));
      default -> raw.getEnumConstants()[random.nextInt(raw.getEnumConstants().length)];
    };
  }

  /**
   * What a value means to a program, in a form that two versions share. It does not use Jackson.
   */
  static @Nullable Object meaning(@Nullable Object value) {
    if (value instanceof Optional<?> optional) {
      return meaning(optional.orElse(null));
    }
    if (value instanceof List<?> list) {
      return list.stream().map(DeclaredValues::meaning).toList();
    }
    if (!(value instanceof Record)) {
      return value == null ? null : value.toString();
    }
    Map<String, @Nullable Object> fields = new TreeMap<>();
    for (RecordComponent component : value.getClass().getRecordComponents()) {
      try {
        fields.put(component.getName(), meaning(component.getAccessor().invoke(value)));
      } catch (ReflectiveOperationException e) {
        throw new IllegalStateException(e);
      }
    }
    fields.remove("added"); // Only one version has it.
    return value.getClass().getSimpleName().equals("Id") ? fields.get("n") : fields;
  }
}
