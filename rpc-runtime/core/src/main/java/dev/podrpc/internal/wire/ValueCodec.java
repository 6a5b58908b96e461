package dev.podrpc.internal.wire;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonInclude;
import dev.podrpc.internal.json.Mappers;
import java.lang.reflect.Array;
import java.lang.reflect.Type;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.ObjectReader;
import tools.jackson.databind.ObjectWriter;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.exc.InvalidDefinitionException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.util.BeanUtil;
import tools.jackson.databind.util.ClassUtil;

/** Writes and reads the values of one declared type, as JSON and as the text of a URI. */
public final class ValueCodec {
  private final JsonMapper mapper;
  private final JavaType type;
  private final boolean nullable;
  private final ObjectReader reader;
  private final ObjectWriter writer;
  private final Set<JavaType> nullableTypes;

  // The program's classes bound this map.
  private final Map<Class<?>, ObjectWriter> subtypeWriters = new ConcurrentHashMap<>();

  public static ValueCodec of(JsonMapper mapper, Type declared) {
    Set<JavaType> nullable = new HashSet<>();
    return new ValueCodec(
        mapper, Types.resolve(declared, mapper.getTypeFactory(), nullable), nullable);
  }

  private ValueCodec(JsonMapper mapper, JavaType type, Set<JavaType> nullableTypes) {
    this.mapper = mapper;
    this.type = type;
    this.nullable = nullableTypes.contains(type);
    this.nullableTypes = nullableTypes;
    this.reader = Mappers.reader(mapper, type, nullableTypes);
    // A declared container keeps its elements' type ids; for the rest, a subclass keeps its fields.
    ObjectWriter plain =
        type.isContainerType() || type.isReferenceType() || type.hasGenericTypes()
            ? mapper.writer().forType(type)
            : mapper.writer();
    this.writer = plain.without(SerializationFeature.FLUSH_AFTER_WRITE_VALUE);
  }

  public JavaType type() {
    return type;
  }

  /** The codec of a collection's elements. */
  public ValueCodec elements() {
    return new ValueCodec(mapper, type.getContentType(), Set.of());
  }

  public void write(JsonGenerator json, @Nullable Object value) {
    boolean isGenericSubtype =
        value != null
            && type.hasGenericTypes()
            && type.getContentType() == null
            && !type.hasRawClass(value.getClass())
            && !ClassUtil.isJDKClass(type.getRawClass());
    (isGenericSubtype ? subtypeWriter(requireNonNull(value).getClass()) : writer)
        .writeValue(json, value);
  }

  /**
   * Jackson would forget the type arguments of a subtype, and with them their type ids. So would a
   * serializer that it fetched early.
   */
  private ObjectWriter subtypeWriter(Class<?> subtype) {
    return subtypeWriters.computeIfAbsent(
        subtype,
        absent ->
            mapper
                .writer()
                .without(
                    SerializationFeature.EAGER_SERIALIZER_FETCH,
                    SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
                .forType(mapper.getTypeFactory().constructSpecializedType(type, subtype)));
  }

  /** The parts of the type that are marked as nullable. */
  public Set<JavaType> nullableTypes() {
    return nullableTypes;
  }

  /** Whether {@code @JsonInclude} leaves the value out, as it would on a record component. */
  public boolean omits(JsonInclude.Include include, @Nullable Object value) {
    return switch (include) {
      case ALWAYS, CUSTOM -> false;
      case USE_DEFAULTS -> {
        JsonInclude.Include preset =
            mapper.serializationConfig().getDefaultPropertyInclusion().getValueInclusion();
        yield preset != include && omits(preset, value);
      }
      case NON_NULL -> value == null;
      case NON_ABSENT -> value == null || value.equals(Optional.empty());
      case NON_EMPTY -> value == null || isEmpty(value);
      case NON_DEFAULT ->
          value == null
              || isEmpty(value)
              || value.equals(BeanUtil.propertyDefaultValue(mapper.serializationConfig(), type));
    };
  }

  /** Reads the value at the parser's token. {@code field} names it in an error. */
  public @Nullable Object read(JsonParser parser, String field) {
    try {
      return reader.readValue(parser);
    } catch (InvalidDefinitionException e) {
      throw new IllegalStateException(
          "Jackson cannot bind " + type.toCanonical() + ": " + e.getOriginalMessage(), e);
    } catch (JacksonException e) {
      throw WireException.at(field, e);
    }
  }

  /** What a field reads as when it is missing. */
  public @Nullable Object missingField() {
    return readLiteral("null", "");
  }

  /**
   * What a whole body or result reads as when it is missing: never null, unless that is allowed.
   */
  public @Nullable Object missingWhole(String field) {
    if (nullable || type.isReferenceType()) {
      return missingField();
    }
    try {
      return readLiteral(type.isCollectionLikeType() || type.isArrayType() ? "[]" : "{}", field);
    } catch (WireException e) {
      throw new WireException(
          "field \""
              + field
              + "\" is missing, where a "
              + type.getRawClass().getSimpleName()
              + " is due");
    }
  }

  /** The value as a path, a query or a breaker's name shows it, before escaping. */
  public String toText(Object value) {
    if (value instanceof String
        || value instanceof UUID
        || value instanceof Integer
        || value instanceof Long
        || value instanceof Boolean) {
      return value.toString();
    }
    try (JsonParser parser = mapper.createParser(mapper.writeValueAsString(value))) {
      if (!parser.nextToken().isScalarValue() || parser.hasToken(JsonToken.VALUE_NULL)) {
        throw new IllegalArgumentException("its JSON is not a string, a number or a boolean");
      }
      return parser.getString();
    } catch (JacksonException e) {
      throw new IllegalArgumentException(e.getOriginalMessage(), e);
    }
  }

  public @Nullable Object fromText(String text, String field) {
    if (type.hasRawClass(String.class)) {
      return text;
    }
    try (JsonParser parser = mapper.treeAsTokens(mapper.getNodeFactory().stringNode(text))) {
      return read(parser, field);
    }
  }

  /** Makes this collection type of elements that are read already. */
  @SuppressWarnings("unchecked")
  public Object collect(List<@Nullable Object> elements) {
    Collection<@Nullable Object> collection =
        (Collection<@Nullable Object>) requireNonNull(readLiteral("[]", ""));
    collection.addAll(elements);
    return collection;
  }

  private @Nullable Object readLiteral(String json, String field) {
    try (JsonParser parser = mapper.createParser(json)) {
      return read(parser, field);
    }
  }

  private static boolean isEmpty(Object value) {
    return value.equals("")
        || value.equals(Optional.empty())
        || (value instanceof Collection<?> collection && collection.isEmpty())
        || (value instanceof Map<?, ?> map && map.isEmpty())
        || (value.getClass().isArray() && Array.getLength(value) == 0);
  }
}
