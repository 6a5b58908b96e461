package dev.podrpc.tools;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.podrpc.internal.json.JsonModel;
import dev.podrpc.internal.wire.ValueCodec;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatVisitable;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.ser.BeanPropertyWriter;
import tools.jackson.databind.ser.bean.BeanAsArraySerializer;
import tools.jackson.databind.ser.bean.BeanSerializerBase;
import tools.jackson.databind.ser.bean.UnrolledBeanAsArraySerializer;
import tools.jackson.databind.ser.impl.UnknownSerializer;
import tools.jackson.databind.ser.jackson.JsonValueSerializer;

/**
 * Writes JSON Schemas by asking a mapper's own serializers what they write, so that no schema can
 * differ from the wire.
 */
final class JsonSchemas {
  static final String REFERENCE = "#/components/schemas/";

  /**
   * A generic type can expand without end, as {@code Nest<T>} with a {@code Nest<List<T>>} does.
   */
  private static final int MAX_DEPTH = 60;

  /** One way to write a class. A property's annotations can hide fields, or ask for an array. */
  private record View(JavaType type, List<String> fields, boolean isArray) {}

  /** Such a type that holds itself twice doubles at each level, and would use up the memory. */
  private static final int MAX_CUTS = 500;

  private final JsonModel model;
  private final Map<View, String> names = new HashMap<>();
  private final Map<String, ObjectNode> components = new TreeMap<>();
  private int depth;
  private int cuts;

  JsonSchemas(JsonMapper mapper) {
    model = new JsonModel(mapper);
  }

  static ObjectNode node() {
    return JsonNodeFactory.instance.objectNode();
  }

  /** Adds a field to the schema of an object. */
  static void addField(
      ObjectNode object, String name, ObjectNode schema, boolean required, List<String> aliases) {
    object.withObjectProperty("properties").set(name, schema);
    if (required) {
      object.withArrayProperty("required").add(name);
    }
    aliases.forEach(alias -> object.withObjectProperty(Keywords.ALIASES).put(alias, name));
  }

  /** The schemas of the classes that have been met, by their names. */
  Map<String, ObjectNode> components() {
    return components;
  }

  /** The schema of a parameter or a result. */
  ObjectNode of(ValueCodec codec) {
    return of(codec.type(), new Holder(null, codec.nullableTypes()), null);
  }

  /** {@code chosen} is the serializer that the property's annotations have picked, if any. */
  ObjectNode of(JavaType type, Holder holder, @Nullable JsonFormatVisitable chosen) {
    if (depth == MAX_DEPTH) {
      if (++cuts > MAX_CUTS && type.hasGenericTypes()) {
        throw new IllegalArgumentException(
            type.getRawClass().getName()
                + " is part of a generic type that expands without end, so it has no schema");
      }
      return node();
    }
    depth++;
    ObjectNode schema = structure(type, holder, chosen);
    depth--;
    if (type.isReferenceType() || holder.nullable().contains(type)) {
      Keywords.extensible(schema).put(Keywords.NULLABLE, true);
    }
    return schema;
  }

  private ObjectNode structure(JavaType type, Holder holder, @Nullable JsonFormatVisitable chosen) {
    BeanProperty property = holder.property();
    if (type.isReferenceType() && (property == null || !JsonModel.bindsItself(property))) {
      return Scalars.allowNull(of(type.getContentType(), holder, null));
    }
    AnnotatedMember member = property == null ? null : property.getMember();
    TypeSerializer ids = type.isContainerType() ? null : model.typeIds(type, member);
    if (ids == null) {
      return plain(type, holder, chosen);
    }
    ObjectNode schema = subtypes(ids, model.subtypes(type, member));
    Encodings.addClass(schema, type, model);
    return schema;
  }

  private ObjectNode plain(JavaType type, Holder holder, @Nullable JsonFormatVisitable chosen) {
    JsonFormatVisitable serializer =
        chosen != null
            ? chosen
            : model.writing().findPrimaryPropertySerializer(type, holder.property());
    if (serializer instanceof UnknownSerializer && !type.isFinal()) {
      return node(); // The value's own class decides.
    }
    boolean isWrapper = serializer instanceof JsonValueSerializer && !type.isEnumType();
    if (!(serializer instanceof BeanSerializerBase) && !isWrapper) {
      return visit(type, holder, serializer);
    }
    View view =
        new View(
            type,
            properties(serializer).stream().map(BeanPropertyWriter::getName).toList(),
            isArray(serializer));
    String name = names.get(view);
    if (name == null) {
      name = Keywords.unique(nameOf(type), components.keySet());
      names.put(view, name);
      components.put(name, node());
      ObjectNode component = visit(type, Holder.NONE, serializer);
      if (isWrapper) {
        addHeldValue(component, type);
      }
      components.put(name, component);
    }
    return node().put("$ref", REFERENCE + name);
  }

  /** The serializer of a class with {@code @JsonValue} does not tell an int from a long. */
  private void addHeldValue(ObjectNode schema, JavaType type) {
    AnnotatedMember accessor =
        model.writing().introspectBeanDescription(type).findJsonValueAccessor();
    if (accessor != null) {
      ObjectNode value = of(accessor.getType(), Holder.NONE, null);
      Encodings.addProperty(value, accessor);
      Constraints.addProperty(value, type.getRawClass(), accessor);
      schema.set(Keywords.VALUE, value);
    }
  }

  private ObjectNode visit(JavaType type, Holder holder, JsonFormatVisitable serializer) {
    ObjectNode schema = node();
    serializer.acceptJsonFormatVisitor(new SchemaVisitor(this, model, holder, schema), type);
    Scalars.refine(schema, type, holder.property());
    if (isArray(serializer)) {
      JsonNode fields = schema.path("properties");
      schema.removeAll().put("type", "array").putArray("items").addAll(fields.values());
      fields.propertyNames().forEach(schema.putArray(Keywords.POSITIONS)::add);
    }
    Encodings.addClass(schema, type, model);
    Constraints.addClass(schema, type.getRawClass());
    for (BeanPropertyWriter property : properties(serializer)) {
      if (property.isUnwrapping()) {
        Encodings.addProperty(schema, property.getMember());
        Encodings.addClass(schema, property.getType(), model);
        Constraints.addProperty(schema, type.getRawClass(), property.getMember());
        Constraints.addClass(schema, property.getType().getRawClass());
      }
    }
    return type.isPrimitive() ? schema : Scalars.allowNull(schema);
  }

  private static List<BeanPropertyWriter> properties(JsonFormatVisitable serializer) {
    List<BeanPropertyWriter> properties = new ArrayList<>();
    if (serializer instanceof BeanSerializerBase bean) {
      bean.properties().forEachRemaining(each -> properties.add((BeanPropertyWriter) each));
    }
    return properties;
  }

  private static boolean isArray(JsonFormatVisitable serializer) {
    return serializer instanceof BeanAsArraySerializer
        || serializer instanceof UnrolledBeanAsArraySerializer;
  }

  private ObjectNode subtypes(TypeSerializer ids, List<JavaType> subtypes) {
    ObjectNode schema = node();
    ArrayNode choices = schema.putArray("anyOf");
    for (JavaType subtype : subtypes) {
      String id =
          ids.getTypeIdResolver() == null
              ? null
              : ids.getTypeIdResolver()
                  .idFromValueAndType(model.writing(), null, subtype.getRawClass());
      ObjectNode value = plain(subtype, Holder.NONE, null);
      ObjectNode choice = choices.addObject().put("title", id == null ? nameOf(subtype) : id);
      switch (ids.getTypeInclusion()) {
        case WRAPPER_OBJECT ->
            addField(choice.put("type", "object"), requireNonNull(id), value, true, List.of());
        case WRAPPER_ARRAY ->
            choice.put("type", "array").putArray("items").add(node().put("const", id)).add(value);
        default -> {
          choice.putArray("allOf").add(value);
          if (id != null && ids.getTypeInclusion() != JsonTypeInfo.As.EXTERNAL_PROPERTY) {
            addField(
                choice.put("type", "object"),
                ids.getPropertyName(),
                node().put("const", id),
                true,
                List.of());
          }
        }
      }
    }
    choices.addObject().put("title", "null").put("type", "null");
    return subtypes.isEmpty() ? node() : schema;
  }

  static String nameOf(JavaType type) {
    return type.getRawClass().getSimpleName()
        + type.getBindings().getTypeParameters().stream()
            .map(each -> "_" + nameOf(each))
            .collect(Collectors.joining());
  }
}
