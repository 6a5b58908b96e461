package dev.podrpc.tools;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonEnumDefaultValue;
import com.fasterxml.jackson.annotation.JsonFormat;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.util.ClassUtil;

/** Adds to a schema what Jackson's serializers leave out about single values, or say wrongly. */
final class Scalars {
  private static final Map<Class<?>, String> FORMATS =
      Map.ofEntries(
          Map.entry(Byte.class, "int8"),
          Map.entry(Short.class, "int16"),
          Map.entry(Integer.class, "int32"),
          Map.entry(Long.class, "int64"),
          Map.entry(Float.class, "float"),
          Map.entry(Double.class, "double"),
          Map.entry(BigDecimal.class, "decimal"),
          Map.entry(UUID.class, "uuid"),
          Map.entry(LocalDate.class, "date"),
          Map.entry(Instant.class, "date-time"),
          Map.entry(OffsetDateTime.class, "date-time"),
          Map.entry(ZonedDateTime.class, "date-time"));

  private Scalars() {}

  static void refine(ObjectNode schema, JavaType type, @Nullable BeanProperty property) {
    Class<?> raw =
        type.isPrimitive() ? ClassUtil.wrapperType(type.getRawClass()) : type.getRawClass();
    String kind = schema.path("type").asString("");
    boolean isBytes = raw == byte[].class || ByteBuffer.class.isAssignableFrom(raw);
    if (kind.equals("array") && (isBytes || raw == char[].class)) {
      schema.removeAll().put("type", "string");
      if (isBytes) {
        schema.put("format", "byte");
      }
    } else if (type.isTypeOrSubTypeOf(Set.class) && kind.equals("array")) {
      schema.put("uniqueItems", true);
    } else if (type.isEnumType()) {
      describeEnum(schema, raw);
    } else if (kind.matches("string|integer|number")
        && raw != String.class
        && ClassUtil.isJDKClass(raw)) {
      JsonFormat format =
          property == null || property.getMember() == null
              ? null
              : property.getAnnotation(JsonFormat.class);
      String pattern = format == null ? "" : format.pattern();
      schema.put(
          "format", pattern.isEmpty() ? FORMATS.getOrDefault(raw, raw.getSimpleName()) : pattern);
    }
  }

  /** Java can send null for any value that is not a primitive. */
  static ObjectNode allowNull(ObjectNode schema) {
    if (schema.path("type").isString()) {
      String kind = schema.get("type").asString();
      schema.putArray("type").add(kind).add("null");
      if (schema.has("enum")) {
        schema.withArrayProperty("enum").addNull();
      }
    }
    return schema;
  }

  private static void describeEnum(ObjectNode schema, Class<?> type) {
    for (Field constant : type.getFields()) {
      if (constant.isAnnotationPresent(JsonEnumDefaultValue.class)) {
        schema.put(Keywords.READS_UNKNOWN, true);
      }
    }
    Stream.of(type.getFields())
        .flatMap(constant -> Stream.ofNullable(constant.getAnnotation(JsonAlias.class)))
        .flatMap(alias -> Stream.of(alias.value()))
        .sorted()
        .forEach(alias -> schema.withArrayProperty(Keywords.ALSO_READS).add(alias));
  }
}
