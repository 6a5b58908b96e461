package dev.podrpc.processor.parse;

import dev.podrpc.processor.model.ParameterModel.Field;
import dev.podrpc.processor.model.ParameterModel.Path;
import dev.podrpc.processor.model.ParameterModel.Place;
import dev.podrpc.processor.model.ParameterModel.Query;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Jackson's annotations on a contract. They are read by name: Jackson is not a dependency. */
final class JacksonAnnotations {
  private static final String PACKAGE = "com.fasterxml.jackson.annotation.";
  private static final String PROPERTY = PACKAGE + "JsonProperty";
  private static final String ALIAS = PACKAGE + "JsonAlias";
  private static final String INCLUDE = PACKAGE + "JsonInclude";
  private static final String USE_A_RECORD =
      "Move it to a component of a record, and pass that record as the @Body";

  private JacksonAnnotations() {}

  /** The name that {@code @JsonProperty} gives a parameter. */
  static Optional<String> rename(Element parameter) {
    return Optional.of(Mirrors.string(Mirrors.find(parameter, PROPERTY), "value", ""))
        .filter(name -> !name.isEmpty());
  }

  static boolean isRequired(Element parameter) {
    return Mirrors.string(Mirrors.find(parameter, PROPERTY), "required", "false").equals("true");
  }

  static List<String> aliases(Element parameter) {
    return Mirrors.values(Mirrors.find(parameter, ALIAS), "value").map(Object::toString).toList();
  }

  static boolean isIgnored(Element member) {
    AnnotationMirror annotation = Mirrors.find(member, PACKAGE + "JsonIgnore");
    return annotation != null && Mirrors.string(annotation, "value", "true").equals("true");
  }

  /** The classes that {@code @JsonSubTypes} names. */
  static Stream<TypeMirror> subtypes(Element element) {
    return Mirrors.values(Mirrors.find(element, PACKAGE + "JsonSubTypes"), "value")
        .flatMap(each -> Mirrors.value((AnnotationMirror) each, "value").stream())
        .filter(TypeMirror.class::isInstance)
        .map(TypeMirror.class::cast);
  }

  /** The rule of the first of {@code scopes} that sets one with {@code @JsonInclude}. */
  static @Nullable String include(List<Element> scopes, Report report) {
    for (Element scope : scopes) {
      AnnotationMirror annotation = Mirrors.find(scope, INCLUDE);
      if (annotation == null) {
        continue;
      }
      refuseOtherMembers(scope, annotation, Set.of("value"), report);
      String rule =
          Mirrors.value(annotation, "value")
              .map(value -> value instanceof Element constant ? constant.getSimpleName() : value)
              .map(Object::toString)
              .orElse("ALWAYS");
      if (rule.equals("CUSTOM")) {
        report.add(Problem.JACKSON_UNSUPPORTED, scope, "@JsonInclude(CUSTOM)", USE_A_RECORD);
      }
      if (!rule.equals("USE_DEFAULTS")) {
        return rule;
      }
    }
    return null;
  }

  /** Refuses whatever the runtime would ignore on a parameter that goes to {@code place}. */
  static void check(Element parameter, Place place, Report report) {
    boolean named = place instanceof Field || place instanceof Path || place instanceof Query;
    for (AnnotationMirror annotation : parameter.getAnnotationMirrors()) {
      String name = Mirrors.name(annotation);
      if (name.equals(PROPERTY) && named) {
        refuseOtherMembers(parameter, annotation, Set.of("value", "required"), report);
      } else if (isJacksons(annotation)
          && !(name.equals(INCLUDE) && place instanceof Field)
          && !(name.equals(ALIAS) && (place instanceof Field || place instanceof Query))) {
        String mend = place instanceof Field ? USE_A_RECORD : "Remove it, or move it into the type";
        report.add(Problem.JACKSON_UNSUPPORTED, parameter, label(annotation), mend);
      }
    }
  }

  static boolean isJsonValue(Element member) {
    AnnotationMirror annotation = Mirrors.find(member, PACKAGE + "JsonValue");
    return annotation != null && Mirrors.string(annotation, "value", "true").equals("true");
  }

  /** Whether a type tells Jackson how to bind it, so that its shape says nothing. */
  static boolean bindsItself(TypeElement type) {
    return type.getAnnotationMirrors().stream().anyMatch(JacksonAnnotations::isJacksons);
  }

  private static void refuseOtherMembers(
      Element on, AnnotationMirror annotation, Set<String> supported, Report report) {
    for (ExecutableElement member : annotation.getElementValues().keySet()) {
      if (!supported.contains(member.getSimpleName().toString())) {
        String what = label(annotation) + "(" + member.getSimpleName() + ")";
        report.add(Problem.JACKSON_UNSUPPORTED, on, what, USE_A_RECORD);
      }
    }
  }

  private static boolean isJacksons(AnnotationMirror annotation) {
    TypeElement type = Mirrors.element(annotation.getAnnotationType());
    return Mirrors.find(type, PACKAGE + "JacksonAnnotation") != null
        || Mirrors.find(type, PACKAGE + "JacksonAnnotationsInside") != null;
  }

  private static String label(AnnotationMirror annotation) {
    return "@" + annotation.getAnnotationType().asElement().getSimpleName();
  }
}
