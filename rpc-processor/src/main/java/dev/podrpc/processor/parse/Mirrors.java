package dev.podrpc.processor.parse;

import dev.podrpc.processor.model.ClassRef;
import java.lang.annotation.Annotation;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import javax.lang.model.AnnotatedConstruct;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.PackageElement;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.ArrayType;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Names and annotations of the compiler's elements, read alike from javac and from ecj. */
final class Mirrors {
  private Mirrors() {}

  static TypeElement element(TypeMirror declared) {
    return (TypeElement) ((DeclaredType) declared).asElement();
  }

  /** The method of a parameter, or the type of a member. */
  static Element owner(Element member) {
    return Objects.requireNonNull(member.getEnclosingElement());
  }

  static String name(AnnotationMirror annotation) {
    return element(annotation.getAnnotationType()).getQualifiedName().toString();
  }

  /** Whether an annotation is podrpc's or Jackson's. */
  static boolean shapesTheWire(AnnotationMirror annotation) {
    String name = name(annotation);
    return name.startsWith("dev.podrpc.annotation.") || name.startsWith("com.fasterxml.jackson.");
  }

  /** The type and the types around it, innermost first. */
  static Stream<Element> nest(Element type) {
    return Stream.iterate(
        type, outer -> outer instanceof TypeElement, Element::getEnclosingElement);
  }

  static ClassRef classRef(TypeElement type) {
    List<String> names = new ArrayList<>();
    Element outer = type;
    for (; outer instanceof TypeElement; outer = outer.getEnclosingElement()) {
      names.add(0, outer.getSimpleName().toString());
    }
    String packageName = outer instanceof PackageElement in ? in.getQualifiedName().toString() : "";
    return new ClassRef(packageName, List.copyOf(names));
  }

  static @Nullable AnnotationMirror find(Element element, String annotation) {
    for (AnnotationMirror mirror : element.getAnnotationMirrors()) {
      if (name(mirror).equals(annotation)) {
        return mirror;
      }
    }
    return null;
  }

  static @Nullable AnnotationMirror find(Element element, Class<? extends Annotation> annotation) {
    return find(element, annotation.getName());
  }

  static boolean has(Element element, Class<? extends Annotation> annotation) {
    return find(element, annotation) != null;
  }

  /** The value that is written for a member of an annotation; empty where it has its default. */
  static Optional<Object> value(@Nullable AnnotationMirror annotation, String member) {
    return Stream.ofNullable(annotation)
        .flatMap(mirror -> mirror.getElementValues().entrySet().stream())
        .filter(entry -> entry.getKey().getSimpleName().contentEquals(member))
        .findFirst()
        .map(entry -> entry.getValue().getValue());
  }

  /** The elements of an annotation's member that is an array. */
  static Stream<Object> values(@Nullable AnnotationMirror annotation, String member) {
    return value(annotation, member).stream()
        .flatMap(
            value ->
                value instanceof List<?> list
                    ? list.stream().map(each -> ((AnnotationValue) each).getValue())
                    : Stream.of(value));
  }

  static String string(@Nullable AnnotationMirror annotation, String member, String otherwise) {
    return value(annotation, member).map(Object::toString).orElse(otherwise);
  }

  /** The name of the enum constant that is written for a member of an annotation. */
  static String constant(@Nullable AnnotationMirror annotation, String member, String otherwise) {
    return value(annotation, member)
        .filter(Element.class::isInstance)
        .map(constant -> ((Element) constant).getSimpleName().toString())
        .orElse(otherwise);
  }

  /** Any library's {@code @Nullable} on a declaration or a type. */
  static @Nullable ClassRef nullable(AnnotatedConstruct construct) {
    for (AnnotationMirror mirror : construct.getAnnotationMirrors()) {
      TypeElement annotation = element(mirror.getAnnotationType());
      if (annotation.getSimpleName().contentEquals("Nullable")) {
        return classRef(annotation);
      }
    }
    return null;
  }

  /** A type's name without its arguments and annotations, which {@code toString} would print. */
  static String rawName(TypeMirror type) {
    return switch (type.getKind()) {
      case DECLARED -> element(type).getQualifiedName().toString();
      case ARRAY -> rawName(((ArrayType) type).getComponentType()) + "[]";
      default -> type.getKind().isPrimitive() ? TypeReader.keyword(type) : type.toString();
    };
  }

  /** How a message names an element. */
  static String describe(Element element) {
    String name = element.getSimpleName().toString();
    Element outer = element.getEnclosingElement();
    if (element instanceof TypeElement || outer == null) {
      return name;
    }
    return element.getKind() == ElementKind.PARAMETER
        ? "'" + name + "' of " + describe(outer)
        : describe(outer) + "." + name + "()";
  }
}
