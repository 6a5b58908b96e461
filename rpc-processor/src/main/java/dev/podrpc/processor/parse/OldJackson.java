package dev.podrpc.processor.parse;

import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;
import javax.lang.model.type.TypeMirror;

/**
 * Finds the annotations of Jackson 2's databind in the classes that a method sends. The runtime
 * uses Jackson 3, which ignores them, so a field that one of them masks would be sent in clear.
 */
final class OldJackson {
  private static final String OLD = "com.fasterxml.jackson.databind.annotation.";
  private static final String NEW = "tools.jackson.databind.annotation.";
  private static final String JACKSONIZED = "lombok.extern.jackson.Jacksonized";

  /** The annotations that were found, as the arguments of their errors. */
  private record Use(String place, String annotation, String fix) {}

  private final Set<String> seen = new HashSet<>();
  private final Queue<TypeElement> waiting = new ArrayDeque<>();
  private final Set<Use> found = new TreeSet<>(Comparator.comparing(Use::toString));

  private OldJackson() {}

  static void check(Member member, Report report) {
    OldJackson search = new OldJackson();
    search.add(member.type().getReturnType());
    member.type().getParameterTypes().forEach(search::add);
    while (!search.waiting.isEmpty()) {
      search.visit(search.waiting.remove());
    }
    search.found.forEach(
        use ->
            report.add(
                Problem.JACKSON_2, member.element(), use.place(), use.annotation(), use.fix()));
  }

  private void add(TypeMirror type) {
    TypeRules.classes(type)
        .filter(each -> !each.getQualifiedName().toString().startsWith("java."))
        .filter(each -> seen.add(each.getQualifiedName().toString()))
        .forEach(waiting::add);
  }

  private void visit(TypeElement type) {
    String name = type.getQualifiedName().toString();
    if (Mirrors.find(type, JACKSONIZED) != null
        && Mirrors.find(type, NEW + "JsonDeserialize") == null) {
      found.add(
          new Use(
              name,
              "Lombok's @Jacksonized for Jackson 2",
              "Put 'lombok.jacksonized.jacksonVersion += 3' in lombok.config, so that it adds @"
                  + NEW
                  + "JsonDeserialize"));
    } else {
      checkAnnotations(type, name);
    }
    add(type.getSuperclass());
    type.getInterfaces().forEach(this::add);
    type.getPermittedSubclasses().forEach(this::add);
    JacksonAnnotations.subtypes(type).forEach(this::add);
    for (Element member : type.getEnclosedElements()) {
      boolean isFactory = member.getKind() == ElementKind.METHOD;
      if (!JacksonAnnotations.isIgnored(member)
          && !member.getModifiers().contains(Modifier.TRANSIENT)
          && (isFactory || !member.getModifiers().contains(Modifier.STATIC))) {
        visitMember(member, name);
      }
    }
  }

  private void visitMember(Element member, String owner) {
    String name = member.getSimpleName().toString();
    if (member instanceof ExecutableElement method) {
      checkAnnotations(method, owner + "." + name);
      method
          .getParameters()
          .forEach(each -> checkAnnotations(each, owner + "." + each.getSimpleName()));
      if (method.getParameters().isEmpty()
          && name.startsWith("get")
          && !method.getModifiers().contains(Modifier.STATIC)) {
        add(method.getReturnType());
      }
    } else if (member.getKind() == ElementKind.FIELD) {
      checkAnnotations(member, owner + "." + name);
      add(member.asType());
    }
  }

  private void checkAnnotations(Element element, String place) {
    Set<String> names = new HashSet<>();
    collect(element, names);
    for (String name : names) {
      String simple = name.substring(name.lastIndexOf('.') + 1);
      if (name.startsWith(OLD) && !names.contains(NEW + simple)) {
        found.add(new Use(place, "Jackson 2's @" + simple, "Add @" + NEW + simple));
      }
    }
  }

  /** An annotation of the user's own can bundle Jackson's. */
  private static void collect(Element element, Set<String> names) {
    for (AnnotationMirror annotation : element.getAnnotationMirrors()) {
      TypeElement type = Mirrors.element(annotation.getAnnotationType());
      if (names.add(Mirrors.name(annotation))
          && Mirrors.find(type, "com.fasterxml.jackson.annotation.JacksonAnnotationsInside")
              != null) {
        collect(type, names);
      }
    }
  }
}
