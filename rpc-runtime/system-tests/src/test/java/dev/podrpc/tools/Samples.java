package dev.podrpc.tools;

import java.lang.reflect.Array;
import java.lang.reflect.RecordComponent;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.util.ClassUtil;

/** Makes random values of the types that contracts use. */
final class Samples {
  private final Random random;
  private final boolean withNulls;

  /** Without nulls, only a boxed number can be null, and no other value is empty or zero. */
  Samples(long seed, boolean withNulls) {
    random = new Random(seed);
    this.withNulls = withNulls;
  }

  Object of(java.lang.reflect.Type type) {
    return of(JsonMapper.shared().constructType(type));
  }

  Object of(JavaType type) {
    return type.hasRawClass(void.class) ? null : present(type, 0);
  }

  private Object any(JavaType type, int depth) {
    boolean mayBeNull =
        !type.isPrimitive()
            && !type.isReferenceType()
            && (withNulls || type.hasRawClass(Integer.class));
    return mayBeNull && (depth > 5 || random.nextInt(6) == 0) ? null : present(type, depth);
  }

  private Object present(JavaType type, int depth) {
    Class<?> raw =
        type.isPrimitive() ? ClassUtil.wrapperType(type.getRawClass()) : type.getRawClass();
    if (raw.isEnum()) {
      return pick(raw.getEnumConstants());
    }
    if (raw.isSealed()) {
      return present(
          JsonMapper.shared()
              .getTypeFactory()
              .constructSpecializedType(type, pick(raw.getPermittedSubclasses())),
          depth);
    }
    if (raw.isRecord()) {
      return record(type, depth);
    }
    return type.getContentType() != null ? container(type, depth) : scalar(raw);
  }

  private Object container(JavaType type, int depth) {
    List<Object> items = new ArrayList<>();
    for (int size = depth > 3 ? 0 : withNulls ? random.nextInt(3) : 2; size > 0; size--) {
      items.add(present(type.getContentType(), depth + 1));
    }
    if (type.isMapLikeType()) {
      Map<Object, Object> map = new LinkedHashMap<>();
      items.forEach(item -> map.put(present(type.getKeyType(), depth + 1), item));
      return map;
    }
    if (type.isArrayType()) {
      Object array = Array.newInstance(type.getContentType().getRawClass(), items.size());
      IntStream.range(0, items.size()).forEach(i -> Array.set(array, i, items.get(i)));
      return array;
    }
    return type.isReferenceType()
        ? items.stream().findFirst()
        : type.hasRawClass(Set.class) ? new LinkedHashSet<>(items) : items;
  }

  private Object record(JavaType type, int depth) {
    RecordComponent[] components = type.getRawClass().getRecordComponents();
    Object[] values =
        Stream.of(components)
            .map(
                each ->
                    any(
                        JsonMapper.shared()
                            .getTypeFactory()
                            .resolveMemberType(each.getGenericType(), type.getBindings()),
                        depth + 1))
            .toArray();
    try {
      var constructor =
          type.getRawClass()
              .getDeclaredConstructor(
                  Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
      constructor.setAccessible(true);
      return constructor.newInstance(values);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  private Object scalar(Class<?> type) {
    Instant time = Instant.ofEpochMilli(random.nextLong(1L << 41));
    return switch (type.getSimpleName()) {
      case "String", "Object" -> "text" + random.nextInt(1_000_000) + (withNulls ? "\"é\n" : "");
      case "Boolean" -> !withNulls || random.nextBoolean();
      case "Character" -> 'x';
      case "Byte" -> (byte) random.nextInt();
      case "Integer" -> random.nextInt();
      case "Long" -> random.nextLong();
      case "Float" -> random.nextFloat();
      case "Double" -> random.nextDouble();
      case "BigDecimal" -> BigDecimal.valueOf(random.nextLong(), 4);
      case "UUID" -> new UUID(random.nextLong(), random.nextLong());
      case "Instant" -> time;
      case "OffsetDateTime" -> time.atOffset(java.time.ZoneOffset.ofHours(2));
      case "LocalDate" -> LocalDate.ofEpochDay(random.nextInt(40_000));
      case "Duration" -> Duration.ofMillis(random.nextInt(1_000_000));
      case "JsonNode" -> JsonMapper.shared().readTree("{\"a\":[1]}");
      case "Void" -> null;
      default -> throw new IllegalArgumentException("no sample of " + type);
    };
  }

  private <T> T pick(T[] choices) {
    return choices[random.nextInt(choices.length)];
  }
}
