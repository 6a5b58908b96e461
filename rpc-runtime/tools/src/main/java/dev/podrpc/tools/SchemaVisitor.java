package dev.podrpc.tools;

import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import dev.podrpc.internal.json.JsonModel;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import tools.jackson.databind.BeanProperty;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.deser.SettableBeanProperty;
import tools.jackson.databind.introspect.AnnotatedMember;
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
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.ser.AnyGetterWriter;
import tools.jackson.databind.ser.BeanPropertyWriter;

/** Fills one schema with what a serializer says of itself. */
final class SchemaVisitor extends JsonFormatVisitorWrapper.Base {
  private final JsonSchemas schemas;
  private final JsonModel model;
  private final Holder holder;
  private final ObjectNode schema;

  SchemaVisitor(JsonSchemas schemas, JsonModel model, Holder holder, ObjectNode schema) {
    super(model.writing());
    this.schemas = schemas;
    this.model = model;
    this.holder = holder;
    this.schema = schema;
  }

  @Override
  public JsonObjectFormatVisitor expectObjectFormat(JavaType type) {
    schema.put("type", "object");
    if (model.reading().isEnabled(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)) {
      JsonIgnoreProperties ignored =
          model
              .writing()
              .introspectClassAnnotations(type)
              .getAnnotation(JsonIgnoreProperties.class);
      if (ignored == null || !ignored.ignoreUnknown()) {
        schema.put(Keywords.REFUSES_UNKNOWN, true);
      }
    }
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
    Optional<SettableBeanProperty> read = reader(owner, written.getName());
    List<String> aliases =
        read.stream()
            .flatMap(each -> model.names(each).stream())
            .filter(name -> !name.equals(written.getName()))
            .toList();
    JsonSchemas.addField(
        schema,
        written.getName(),
        field(owner, written),
        read.map(SettableBeanProperty::isRequired).orElse(written.isRequired()),
        aliases);
  }

  private ObjectNode field(JavaType owner, BeanPropertyWriter written) {
    AnnotatedMember member = written.getMember();
    // The field of an unwrapped class is visited as its holder's, perhaps under another name.
    boolean isUnwrapped = !member.getDeclaringClass().isAssignableFrom(owner.getRawClass());
    JavaType home = isUnwrapped ? model.writing().constructType(member.getDeclaringClass()) : owner;
    String name =
        Stream.ofNullable(isUnwrapped ? model.written(home) : null)
            .flatMap(List::stream)
            .filter(each -> each.getMember().getName().equals(member.getName()))
            .map(BeanPropertyWriter::getName)
            .findFirst()
            .orElse(written.getName());
    Optional<SettableBeanProperty> read = reader(home, name);
    Set<JavaType> nullable = JsonModel.nullableWithin(read.isPresent() ? read.get() : written);
    ObjectNode field =
        schemas.of(written.getType(), new Holder(written, nullable), written.getSerializer());
    Encodings.addProperty(field, member);
    read.map(SettableBeanProperty::getMember).ifPresent(each -> Encodings.addProperty(field, each));
    if (read.isEmpty()) {
      Encodings.add(field, Stream.of("not read as a property"));
    }
    Constraints.addProperty(field, home.getRawClass(), member);
    return field;
  }

  private Optional<SettableBeanProperty> reader(JavaType owner, String name) {
    return model.readIfPossible(owner).stream()
        .filter(each -> model.names(each).contains(name))
        .findFirst();
  }

  @Override
  public JsonArrayFormatVisitor expectArrayFormat(JavaType type) {
    schema.put("type", "array");
    return new JsonArrayFormatVisitor.Base(model.writing()) {
      @Override
      public void itemsFormat(JsonFormatVisitable serializer, JavaType element) {
        schema.set("items", schemas.of(element, holder, serializer));
      }

      @Override
      public void itemsFormat(JsonFormatTypes format) {
        JavaType element = type.getContentType();
        schema.set(
            "items",
            element == null
                ? JsonSchemas.node().put("type", format.value())
                : schemas.of(element, new Holder(null, holder.nullable()), null));
      }
    };
  }

  @Override
  public JsonMapFormatVisitor expectMapFormat(JavaType type) {
    schema.put("type", "object");
    return new JsonMapFormatVisitor.Base(model.writing()) {
      @Override
      public void keyFormat(JsonFormatVisitable serializer, JavaType key) {
        schema.set(Keywords.KEYS, schemas.of(key, Holder.NONE, null));
      }

      @Override
      public void valueFormat(JsonFormatVisitable serializer, JavaType value) {
        schema.set("additionalProperties", schemas.of(value, holder, serializer));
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
