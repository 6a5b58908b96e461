package dev.podrpc.internal.json;

import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedWildcardType;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Arrays;
import java.util.HashSet;
import java.util.Set;
import tools.jackson.databind.JavaType;
import tools.jackson.databind.introspect.AnnotatedMember;
import tools.jackson.databind.introspect.AnnotatedParameter;

/** Finds what a class's author marked with an annotation named {@code Nullable}, of any package. */
final class Nullness {
  private Nullness() {}

  /** The types that are marked within a property's type, that type included. */
  static Set<JavaType> within(AnnotatedMember member, JavaType type) {
    Set<JavaType> found = inOptionals(type);
    if (member instanceof AnnotatedParameter parameter) {
      collect(
          ((Executable) parameter.getMember()).getParameters()[parameter.getIndex()], type, found);
    } else if (member.getMember() instanceof Field field) {
      collect(field, field.getAnnotatedType(), type, found);
    } else if (member.getMember() instanceof Method setter && setter.getParameterCount() == 1) {
      collect(setter.getParameters()[0], type, found);
    }
    // People mark the field alone, and leave its setter or constructor parameter bare.
    for (Field field : member.getDeclaringClass().getDeclaredFields()) {
      if (type.hasRawClass(field.getType()) && isSetBy(field, member)) {
        collect(field, field.getAnnotatedType(), type, found);
      }
      if (isSetBy(field, member) && KotlinClasses.isKotlin(field.getDeclaringClass())) {
        addKotlinTypes(field, type, found);
      }
    }
    return found;
  }

  /** What an {@code Optional} holds needs no mark: its null is the empty {@code Optional}. */
  static Set<JavaType> inOptionals(JavaType type) {
    Set<JavaType> found = new HashSet<>();
    // A class may be a collection of itself.
    Set<JavaType> seen = new HashSet<>();
    for (JavaType outer = type;
        outer.getContentType() != null && seen.add(outer);
        outer = outer.getContentType()) {
      if (outer.isReferenceType()) {
        found.add(outer.getContentType());
      }
    }
    return found;
  }

  static boolean isMarked(Field field) {
    return hasMark(field) || hasMark(field.getAnnotatedType()) || KotlinClasses.isNullable(field);
  }

  /** A class file does not say whether elements can be null in Kotlin, so a null one is kept. */
  private static void addKotlinTypes(Field field, JavaType type, Set<JavaType> found) {
    if (KotlinClasses.isNullable(field)) {
      found.add(type);
    }
    JavaType inner = type.getContentType();
    while (inner != null && found.add(inner)) {
      inner = inner.getContentType();
    }
  }

  private static boolean isSetBy(Field field, AnnotatedMember member) {
    if (member instanceof AnnotatedParameter parameter) {
      return ((Executable) parameter.getMember())
          .getParameters()[parameter.getIndex()]
          .getName()
          .equals(field.getName());
    }
    return field.equals(member.getMember())
        || member.getName().equalsIgnoreCase("set" + field.getName());
  }

  private static void collect(Parameter parameter, JavaType type, Set<JavaType> found) {
    collect(parameter, parameter.getAnnotatedType(), type, found);
  }

  private static void collect(
      AnnotatedElement declaration, AnnotatedType use, JavaType type, Set<JavaType> found) {
    if (hasMark(declaration) || hasMark(use)) {
      found.add(type);
    }
    if (use instanceof AnnotatedWildcardType wildcard) {
      collect(wildcard, wildcard.getAnnotatedUpperBounds()[0], type, found);
    } else if (use instanceof AnnotatedArrayType array && type.isArrayType()) {
      AnnotatedType component = array.getAnnotatedGenericComponentType();
      // "@Nullable byte[]" marks the byte, which cannot be null. Its author means the array.
      collect(
          component,
          component,
          type.getContentType().isPrimitive() ? type : type.getContentType(),
          found);
    } else if (use instanceof AnnotatedParameterizedType generic) {
      AnnotatedType[] arguments = generic.getAnnotatedActualTypeArguments();
      for (int i = 0; i < arguments.length; i++) {
        collect(arguments[i], arguments[i], type.containedTypeOrUnknown(i), found);
      }
    }
  }

  private static boolean hasMark(AnnotatedElement element) {
    return Arrays.stream(element.getAnnotations())
        .anyMatch(mark -> mark.annotationType().getSimpleName().equals("Nullable"));
  }
}
