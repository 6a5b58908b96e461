package dev.podrpc.tools;

import dev.podrpc.internal.contract.MethodDescriptor;
import dev.podrpc.internal.wire.ValueCodec;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.Flow;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.databind.type.TypeFactory;

/**
 * Records the constraints of Bean Validation. It knows them by their names, since many users do not
 * have that library.
 */
final class Constraints {
  /** In a constraint: its annotation. Its other keys, but for the next, are the attributes. */
  static final String NAME = "@";

  /** In a constraint: the part of the value that it is on, if it is not on the whole. */
  static final String PART = "@part";

  private static final Pattern STANDARD =
      Pattern.compile("(?:jakarta|javax)\\.validation\\.(?:\\w+\\.)?");
  private static final Set<String> NO_RULES =
      Set.of("Constraint", "ReportAsSingleViolation", "SupportedValidationTarget");

  private Constraints() {}

  /** Records the constraints on a class and on its parents. */
  static void addClass(ObjectNode schema, Class<?> type) {
    add(schema, withParents(type).flatMap(each -> on(each, "")));
  }

  /** Records the constraints on a property's getter and on its field. */
  static void addProperty(ObjectNode schema, Class<?> owner, AnnotatedMember member) {
    String name = member.getName();
    String bare = name.replaceFirst("^(?:get|is)(?=\\p{Lu})", "");
    for (Class<?> type : withParents(owner).toList()) {
      for (Field field : type.getDeclaredFields()) {
        if (field.getName().equals(name) || field.getName().equalsIgnoreCase(bare)) {
          add(schema, on(field, field.getAnnotatedType(), ""));
        }
      }
      for (Method getter : type.getDeclaredMethods()) {
        if (getter.getParameterCount() == 0 && getter.getName().equals(name)) {
          add(schema, on(getter, getter.getAnnotatedReturnType(), ""));
        }
      }
    }
  }

  /** Records the constraints on one parameter, in each of a method's declarations. */
  static void addParameter(ObjectNode schema, List<Method> declarations, int index, String part) {
    add(
        schema,
        declarations.stream()
            .map(method -> method.getParameters()[index])
            .flatMap(each -> on(each, each.getAnnotatedType(), part)));
  }

  /**
   * Records the constraints on each item of a stream parameter. Only {@code @Valid} has two places.
   */
  static void addItem(ObjectNode schema, List<Method> declarations, int index) {
    for (Method method : declarations) {
      Parameter parameter = method.getParameters()[index];
      add(schema, on(parameter, "").filter(each -> each.path(NAME).asString().equals("Valid")));
      if (parameter.getAnnotatedType() instanceof AnnotatedParameterizedType stream) {
        AnnotatedType item = stream.getAnnotatedActualTypeArguments()[0];
        add(schema, on(item, item, ""));
      }
    }
  }

  /**
   * Records what can span several parameters. On a method, a standard constraint means the result.
   */
  static void addMethod(ObjectNode call, List<Method> declarations) {
    add(
        call,
        declarations.stream()
            .flatMap(method -> on(method, ""))
            .filter(each -> each.path(NAME).asString().contains(".")));
  }

  /**
   * A method as its contract declares it, and as any parent does from which it inherits
   * constraints.
   */
  static List<Method> declarations(Class<?> contract, MethodDescriptor method, JsonMapper mapper) {
    List<? extends Class<?>> types =
        method.params().stream()
            .map(
                each ->
                    each.place() != MethodDescriptor.Place.STREAM
                        ? ValueCodec.of(mapper, each.type()).type().getRawClass()
                        : method.input() == MethodDescriptor.Input.STREAM
                            ? Stream.class
                            : Flow.Publisher.class)
            .toList();
    TypeFactory factory = mapper.getTypeFactory();
    JavaType whole = factory.constructType(contract);
    return withParents(contract)
        .flatMap(type -> Stream.of(type.getDeclaredMethods()))
        .filter(each -> each.getName().equals(method.name().method()))
        .filter(
            each ->
                Stream.of(each.getGenericParameterTypes())
                    .map(
                        type ->
                            factory
                                .resolveMemberType(
                                    type,
                                    whole.findSuperType(each.getDeclaringClass()).getBindings())
                                .getRawClass())
                    .toList()
                    .equals(types))
        .toList();
  }

  private static Stream<Class<?>> withParents(Class<?> type) {
    return Stream.concat(
        Stream.of(type),
        Stream.concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
            .flatMap(Constraints::withParents));
  }

  private static void add(ObjectNode schema, Stream<ObjectNode> constraints) {
    Keywords.addAll(schema, Keywords.CONSTRAINTS, constraints);
  }

  private static Stream<ObjectNode> on(
      AnnotatedElement declaration, AnnotatedType type, String part) {
    return Stream.concat(on(declaration, part), within(type, part));
  }

  private static Stream<ObjectNode> within(AnnotatedType type, String part) {
    AnnotatedType[] arguments =
        type instanceof AnnotatedParameterizedType generic
            ? generic.getAnnotatedActualTypeArguments()
            : new AnnotatedType[0];
    return IntStream.range(0, arguments.length)
        .boxed()
        .flatMap(i -> on(arguments[i], arguments[i], (part + " type argument " + (i + 1)).strip()));
  }

  private static Stream<ObjectNode> on(AnnotatedElement element, String part) {
    return Stream.of(element.getDeclaredAnnotations()).flatMap(each -> describe(each, part));
  }

  private static Stream<ObjectNode> describe(Annotation annotation, String part) {
    Class<? extends Annotation> type = annotation.annotationType();
    boolean isStandard = STANDARD.matcher(type.getName()).lookingAt();
    if (isStandard
        ? NO_RULES.contains(type.getSimpleName())
        : !isConstraint(type) && !repeatsConstraint(type)) {
      return Stream.empty();
    }
    Map<String, Object> attributes = Attributes.given(annotation);
    if (attributes.get("value") instanceof Annotation[] repeated) {
      return Stream.of(repeated).flatMap(each -> describe(each, part));
    }
    attributes.keySet().removeAll(Set.of("message", "payload"));
    ObjectNode constraint =
        JsonSchemas.node().put(NAME, isStandard ? type.getSimpleName() : type.getName());
    if (!part.isEmpty()) {
      constraint.put(PART, part);
    }
    attributes.forEach((name, value) -> constraint.put(name, Attributes.text(value)));
    // A constraint can be composed of others.
    return Stream.concat(Stream.of(constraint), on(type, part));
  }

  private static boolean isConstraint(Class<?> type) {
    return Stream.of(type.getAnnotations())
        .anyMatch(each -> each.annotationType().getName().endsWith(".validation.Constraint"));
  }

  private static boolean repeatsConstraint(Class<?> type) {
    return Stream.of(type.getDeclaredMethods())
        .map(Method::getReturnType)
        .anyMatch(each -> each.isArray() && isConstraint(each.getComponentType()));
  }
}
