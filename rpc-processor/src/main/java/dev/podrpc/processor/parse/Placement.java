package dev.podrpc.processor.parse;

import java.util.Optional;
import javax.lang.model.element.Element;
import javax.lang.model.element.ElementKind;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeElement;

/**
 * Finds annotations that no contract could ever read. An interface that is not a contract may have
 * them, since a contract can extend it.
 */
public final class Placement {
  private Placement() {}

  /** Checks one use of an annotation that does not mark a contract. */
  public static void check(Element annotated, TypeElement annotation, Report report) {
    Element subject =
        annotated.getKind() == ElementKind.PARAMETER ? Mirrors.owner(annotated) : annotated;
    whyNotRemote(subject)
        .ifPresent(
            why ->
                report.add(
                    Problem.ANNOTATION_MISPLACED, annotated, annotation.getSimpleName(), why));
  }

  private static Optional<String> whyNotRemote(Element subject) {
    if (subject instanceof TypeElement) {
      return subject.getKind() == ElementKind.INTERFACE
          ? Optional.empty()
          : Optional.of("this is not an interface");
    }
    Element owner = Mirrors.owner(subject);
    if (owner.getKind() != ElementKind.INTERFACE) {
      return Optional.of("this method is not in an interface");
    }
    return subject.getModifiers().contains(Modifier.ABSTRACT)
        ? Optional.empty()
        : Optional.of("this method has a body");
  }
}
