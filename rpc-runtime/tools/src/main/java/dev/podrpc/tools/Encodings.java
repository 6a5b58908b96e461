package dev.podrpc.tools;

import com.fasterxml.jackson.annotation.JacksonAnnotation;
import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonInclude;
import dev.podrpc.internal.json.JsonModel;
import java.lang.annotation.Annotation;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.introspect.Annotated;
import tools.jackson.databind.introspect.AnnotatedClass;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.node.StringNode;
import tools.jackson.databind.util.ClassUtil;

/**
 * Records what affects a value's JSON without showing in the structure of its schema. Each of
 * Jackson's annotations is recorded unless it is listed here, so a new one cannot slip through.
 */
final class Encodings {
  /** The structure shows all that these do, or they do nothing to the JSON. */
  private static final Set<String> NOT_RECORDED =
      Set.of(
          "JacksonAnnotationsInside",
          "JacksonStdImpl",
          "JsonAlias",
          "JsonAutoDetect",
          "JsonClassDescription",
          "JsonEnumDefaultValue",
          "JsonGetter",
          "JsonIgnore",
          "JsonIgnoreType",
          "JsonIncludeProperties",
          "JsonNaming",
          "JsonPropertyDescription",
          "JsonPropertyOrder",
          "JsonSubTypes",
          "JsonTypeName",
          "JsonValue");

  /**
   * The same holds for these attributes. Their annotations are recorded only if they set others.
   */
  private static final Map<String, Set<String>> ATTRIBUTES_NOT_RECORDED =
      Map.of(
          "JsonProperty",
              Set.of("value", "namespace", "required", "isRequired", "index", "defaultValue"),
          "JsonSetter", Set.of("value"),
          "JsonFormat", Set.of(),
          "JsonIgnoreProperties", Set.of("value", "ignoreUnknown"),
          "JsonTypeInfo", Set.of("use"),
          "JsonUnwrapped", Set.of("enabled", "prefix", "suffix"));

  /** These are on a member that is not a property, and affect its whole class. */
  private static final Set<String> OF_MEMBERS =
      Set.of(
          "JacksonInject",
          "JsonAnyGetter",
          "JsonAnySetter",
          "JsonBackReference",
          "JsonKey",
          "JsonTypeId");

  private Encodings() {}

  /** Records the annotations of a property. */
  static void addProperty(ObjectNode schema, Annotated member) {
    add(schema, member.annotations().flatMap(Encodings::describe));
  }

  /** Records what {@code @JsonInclude} says of a parameter. */
  static void addInclusion(ObjectNode schema, JsonInclude.Include include) {
    if (include != JsonInclude.Include.ALWAYS && include != JsonInclude.Include.USE_DEFAULTS) {
      add(schema, Stream.of(Attributes.text("JsonInclude", Map.of("value", include))));
    }
  }

  /** Records the annotations of a class, with those of its parents and its mix-ins. */
  static void addClass(ObjectNode schema, JavaType type, JsonModel model) {
    if (type.hasRawClass(OffsetDateTime.class) || type.hasRawClass(ZonedDateTime.class)) {
      add(schema, Stream.of("keeps its offset"));
    }
    if (type.isPrimitive() || type.isArrayType() || ClassUtil.isJDKClass(type.getRawClass())) {
      return;
    }
    AnnotatedClass annotated = model.writing().introspectClassAnnotations(type);
    addProperty(schema, annotated);
    List<AnnotatedMember> members = new ArrayList<>(annotated.getConstructors());
    members.addAll(annotated.getFactoryMethods());
    annotated.fields().forEach(members::add);
    annotated.memberMethods().forEach(members::add);
    members.forEach(
        member -> add(schema, member.annotations().flatMap(each -> ofMember(member, each))));
    if (type.isEnumType() && !schema.has("enum")) {
      add(
          schema,
          Stream.of(
              Stream.of(type.getRawClass().getEnumConstants())
                  .map(each -> ((Enum<?>) each).name())
                  .collect(Collectors.joining(", ", "the constants ", " in this order"))));
    }
  }

  static void add(ObjectNode schema, Stream<String> facts) {
    Keywords.addAll(schema, Keywords.ENCODING, facts.map(StringNode::valueOf));
  }

  private static Stream<String> ofMember(AnnotatedMember member, Annotation annotation) {
    if (annotation instanceof JsonCreator creator
        && creator.mode() == JsonCreator.Mode.DELEGATING) {
      return describe(annotation, Attributes.given(annotation));
    }
    return OF_MEMBERS.contains(annotation.annotationType().getSimpleName())
        ? describe(annotation).map(text -> text + " " + JsonSchemas.nameOf(member.getType()))
        : Stream.empty();
  }

  private static Stream<String> describe(Annotation annotation) {
    String name = annotation.annotationType().getSimpleName();
    if (!annotation.annotationType().isAnnotationPresent(JacksonAnnotation.class)
        || NOT_RECORDED.contains(name)) {
      return Stream.empty();
    }
    Map<String, Object> attributes = Attributes.given(annotation);
    Set<String> ignored = ATTRIBUTES_NOT_RECORDED.get(name);
    if (ignored != null) {
      attributes.keySet().removeAll(ignored);
    }
    boolean saysNothing = ignored != null && attributes.isEmpty();
    return saysNothing ? Stream.empty() : describe(annotation, attributes);
  }

  private static Stream<String> describe(Annotation annotation, Map<String, Object> attributes) {
    return Stream.of(Attributes.text(annotation.annotationType().getSimpleName(), attributes));
  }
}
