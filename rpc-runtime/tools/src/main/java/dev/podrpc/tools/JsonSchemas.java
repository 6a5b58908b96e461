package dev.podrpc.tools;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.podrpc.internal.json.JsonModel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.jsonFormatVisitors.JsonArrayFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonBooleanFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatTypes;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatVisitable;
import tools.jackson.databind.jsonFormatVisitors.JsonFormatVisitorWrapper;
import tools.jackson.databind.jsonFormatVisitors.JsonIntegerFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonMapFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonNumberFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonObjectFormatVisitor;
import tools.jackson.databind.jsonFormatVisitors.JsonStringFormatVisitor;
import tools.jackson.databind.jsontype.TypeSerializer;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.ser.AnyGetterWriter;
import tools.jackson.databind.ser.BeanPropertyWriter;
import tools.jackson.databind.ser.bean.BeanSerializerBase;
import tools.jackson.databind.ser.impl.UnknownSerializer;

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

  private final JsonModel model;
  private final Map<JavaType, String> names = new HashMap<>();
  private final Map<String, ObjectNode> components = new TreeMap<>();
  private int depth;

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

  ObjectNode of(JavaType type) {
    return of(type, null, null);
  }

  /** {@code chosen} is the serializer that the property's annotations have picked, if any. */
  private ObjectNode of(
      JavaType type, @Nullable BeanProperty property, @Nullable JsonFormatVisitable chosen) {
    if (depth == MAX_DEPTH) {
      return node();
    }
    depth++;
    try {
      if (type.isReferenceType() && (property == null || !JsonModel.bindsItself(property))) {
        return Scalars.allowNull(of(type.getContentType(), property, null));
      }
      AnnotatedMember member = property == null ? null : property.getMember();
      TypeSerializer ids = type.isContainerType() ? null : model.typeIds(type, member);
      return ids == null
          ? plain(type, property, chosen)
          : subtypes(ids, model.subtypes(type, member));
    } finally {
      depth--;
    }
  }

  private ObjectNode plain(
      JavaType type, @Nullable BeanProperty property, @Nullable JsonFormatVisitable chosen) {
    JsonFormatVisitable serializer =
        chosen != null ? chosen : model.writing().findPrimaryPropertySerializer(type, property);
    if (serializer instanceof UnknownSerializer && !type.isFinal()) {
      return node(); // The value's own class decides.
    }
    // A property's annotations can hide some fields of a class, which then has a schema of its own
    // there.
    boolean isShared =
        serializer instanceof BeanSerializerBase bean
            && model.written(type) != null
            && sameFields(bean, requireNonNull(model.written(type)));
    if (!isShared) {
      return visit(type, property, serializer);
    }
    String name = names.get(type);
    if (name == null) {
      name = Keywords.unique(nameOf(type), components.keySet());
      names.put(type, name);
      components.put(name, node());
      components.put(name, visit(type, null, serializer));
    }
    return node().put("$ref", REFERENCE + name);
  }

  private static boolean sameFields(BeanSerializerBase bean, List<BeanPropertyWriter> usual) {
    List<String> own = new ArrayList<>();
    bean.properties().forEachRemaining(each -> own.add(each.getName()));
    return own.equals(usual.stream().map(BeanPropertyWriter::getName).toList());
  }

  private ObjectNode visit(
      JavaType type, @Nullable BeanProperty property, JsonFormatVisitable serializer) {
    Visitor visitor = new Visitor(property);
    serializer.acceptJsonFormatVisitor(visitor, type);
    Scalars.refine(visitor.schema, type, property);
    return type.isPrimitive() ? visitor.schema : Scalars.allowNull(visitor.schema);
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
      ObjectNode value = plain(subtype, null, null);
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

  private static String nameOf(JavaType type) {
    return type.getRawClass().getSimpleName()
        + type.getBindings().getTypeParameters().stream()
            .map(each -> "_" + nameOf(each))
            .collect(Collectors.joining());
  }

  /** Fills one schema with what a serializer says of itself. */
  private final class Visitor extends JsonFormatVisitorWrapper.Base {
    final ObjectNode schema = node();
    private final @Nullable BeanProperty holder;

    Visitor(@Nullable BeanProperty holder) {
      super(model.writing());
      this.holder = holder;
    }

    @Override
    public JsonObjectFormatVisitor expectObjectFormat(JavaType type) {
      schema.put("type", "object");
      return new JsonObjectFormatVisitor.Base(model.writing()) {
        @Override
        public void property(BeanProperty property) {
          optionalProperty(property);
        }

        @Override
        public void optionalProperty(BeanProperty property) {
          if (property instanceof BeanPropertyWriter written
              && !(written instanceof AnyGetterWriter)) {
            addProperty(type, written);
          }
        }
      };
    }

    private void addProperty(JavaType owner, BeanPropertyWriter written) {
      Optional<SettableBeanProperty> read =
          model.readIfPossible(owner).stream()
              .filter(each -> model.names(each).contains(written.getName()))
              .findFirst();
      List<String> aliases =
          read.stream()
              .flatMap(each -> model.names(each).stream())
              .filter(name -> !name.equals(written.getName()))
              .toList();
      addField(
          schema,
          written.getName(),
          of(written.getType(), written, written.getSerializer()),
          read.map(SettableBeanProperty::isRequired).orElse(written.isRequired()),
          aliases);
    }

    @Override
    public JsonArrayFormatVisitor expectArrayFormat(JavaType type) {
      schema.put("type", "array");
      return new JsonArrayFormatVisitor.Base(model.writing()) {
        @Override
        public void itemsFormat(JsonFormatVisitable serializer, JavaType element) {
          schema.set("items", of(element, holder, serializer));
        }

        @Override
        public void itemsFormat(JsonFormatTypes format) {
          JavaType element = type.getContentType();
          schema.set("items", element == null ? node().put("type", format.value()) : of(element));
        }
      };
    }

    @Override
    public JsonMapFormatVisitor expectMapFormat(JavaType type) {
      schema.put("type", "object");
      return new JsonMapFormatVisitor.Base(model.writing()) {
        @Override
        public void keyFormat(JsonFormatVisitable serializer, JavaType key) {
          schema.set(Keywords.KEYS, of(key));
        }

        @Override
        public void valueFormat(JsonFormatVisitable serializer, JavaType value) {
          schema.set("additionalProperties", of(value, holder, serializer));
        }
      };
    }

    @Override
    public JsonStringFormatVisitor expectStringFormat(JavaType type) {
      schema.put("type", "string");
      return new JsonStringFormatVisitor.Base() {
        @Override
        public void enumTypes(Set<String> values) {
          values.forEach(schema.putArray("enum")::add);
        }
      };
    }

    @Override
    public JsonNumberFormatVisitor expectNumberFormat(JavaType type) {
      schema.put("type", "number");
      return new JsonNumberFormatVisitor.Base();
    }

    @Override
    public JsonIntegerFormatVisitor expectIntegerFormat(JavaType type) {
      schema.put("type", "integer");
      return new JsonIntegerFormatVisitor.Base();
    }

    @Override
    public JsonBooleanFormatVisitor expectBooleanFormat(JavaType type) {
      schema.put("type", "boolean");
      return new JsonBooleanFormatVisitor.Base();
    }
  }
}
