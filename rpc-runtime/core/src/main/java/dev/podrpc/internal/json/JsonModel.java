package dev.podrpc.internal.json;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DatabindException;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.PropertyName;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.annotation.JsonDeserialize;
import tools.jackson.databind.annotation.JsonSerialize;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.deser.bean.BeanDeserializerBase;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsontype.NamedType;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.ser.BeanPropertyWriter;
import tools.jackson.databind.ser.bean.BeanSerializerBase;
import tools.jackson.databind.ser.impl.UnknownSerializer;
import tools.jackson.databind.util.ClassUtil;

/** What a mapper knows of a type: its properties and its subtypes. It is for one thread. */
public final class JsonModel {
  private final SerializationContext writing;
  private final DeserializationContext reading;

  public JsonModel(JsonMapper mapper) {
    writing = mapper._serializationContext();
    reading = mapper._deserializationContext();
  }

  public SerializationContext writing() {
    return writing;
  }

  public DeserializationContext reading() {
    return reading;
  }

  /** The properties that are written, or null if the type is not written as a bean. */
  public @Nullable List<BeanPropertyWriter> written(JavaType type) {
    ValueSerializer<?> serializer = writing.findValueSerializer(type);
    if (serializer instanceof UnknownSerializer && !type.isJavaLangObject()) {
      return List.of();
    }
    if (!(serializer instanceof BeanSerializerBase bean)) {
      return null;
    }
    List<BeanPropertyWriter> properties = new ArrayList<>();
    bean.properties().forEachRemaining(each -> properties.add((BeanPropertyWriter) each));
    return properties;
  }

  /** The type's deserializer, without the wrappers of this package. */
  public ValueDeserializer<?> deserializer(JavaType type) {
    ValueDeserializer<?> found = reading.findContextualValueDeserializer(type, null);
    while (found instanceof DelegatingDeserializer wrapper) {
      found = wrapper.getDelegatee();
    }
    return found;
  }

  /** The properties that are read, or none if the type is not read as a bean. */
  public List<SettableBeanProperty> read(JavaType type) {
    List<SettableBeanProperty> properties = new ArrayList<>();
    if (deserializer(type) instanceof BeanDeserializerBase bean) {
      bean.properties().forEachRemaining(properties::add);
    }
    return properties;
  }

  /** As {@link #read}, but none if the type cannot be read at all. */
  public List<SettableBeanProperty> readIfPossible(JavaType type) {
    try {
      return read(type);
    } catch (DatabindException e) {
      return List.of();
    }
  }

  /** The name of a property that is read, and then its aliases. */
  public List<String> names(SettableBeanProperty property) {
    return Stream.concat(
            Stream.of(property.getName()),
            property.findAliases(reading.getConfig()).stream().map(PropertyName::getSimpleName))
        .distinct()
        .toList();
  }

  /**
   * The classes that a value of a type can have, if a type id tells them apart. Otherwise, none.
   *
   * @param member the property that holds the value, whose annotations can name subtypes too
   */
  public List<JavaType> subtypes(JavaType type, @Nullable AnnotatedMember member) {
    if (typeIds(type, member) == null) {
      return List.of();
    }
    return writing
        .getConfig()
        .getSubtypeResolver()
        .collectAndResolveSubtypesByClass(writing.getConfig(), member, type)
        .stream()
        .map(NamedType::getType)
        .filter(
            each ->
                type.isTypeOrSuperTypeOf(each)
                    && ClassUtil.isConcrete(each)
                    && each != Object.class)
        .sorted(Comparator.comparing(Class::getName))
        .map(each -> writing.constructSpecializedType(type, each))
        .toList();
  }

  /** What writes the type ids of a type, or null if it has none. */
  public @Nullable TypeSerializer typeIds(JavaType type, @Nullable AnnotatedMember member) {
    return member == null
        ? writing.findTypeSerializer(type)
        : writing.findPropertyTypeSerializer(type, member);
  }

  /** Whether a property names its own serializer or deserializer, so that its type says nothing. */
  public static boolean bindsItself(BeanProperty property) {
    return property.getMember() != null
        && (property.getAnnotation(JsonSerialize.class) != null
            || property.getAnnotation(JsonDeserialize.class) != null);
  }

  /**
   * The types within a property's type that keep null, where a missing value would read as empty.
   */
  public static Set<JavaType> nullableWithin(BeanProperty property) {
    return property.getMember() == null
        ? Set.of()
        : Nullness.within(property.getMember(), property.getType());
  }
}
