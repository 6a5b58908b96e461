package dev.podrpc.processor.parse;

import java.util.List;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.AnnotationValue;
import javax.lang.model.element.Element;
import javax.lang.model.type.TypeMirror;

/** Finds the types and constants that the compiler does not know yet. */
final class Resolution {
  private Resolution() {}

  /** Returns whether everything that the method's declaration mentions is known. */
  static boolean check(Member member, Report report) {
    int before = report.size();
    checkType(member.element(), member.type().getReturnType(), report);
    member.type().getThrownTypes().forEach(type -> checkType(member.element(), type, report));
    checkConstants(member.element(), report);
    List<? extends Element> parameters = member.element().getParameters();
    for (int i = 0; i < parameters.size(); i++) {
      checkType(parameters.get(i), member.type().getParameterTypes().get(i), report);
      checkConstants(parameters.get(i), report);
    }
    return report.size() == before;
  }

  /** Returns whether the values in an element's annotations are known. */
  static boolean checkConstants(Element element, Report report) {
    for (AnnotationMirror annotation : element.getAnnotationMirrors()) {
      if (Mirrors.shapesTheWire(annotation)
          && annotation.getElementValues().values().stream().anyMatch(Resolution::isUnknown)) {
        report.addOn(Problem.TYPE_UNRESOLVED, element, annotation, "a constant");
        return false;
      }
    }
    return true;
  }

  /** Both javac and ecj stand this text in for a value that they could not work out. */
  private static boolean isUnknown(AnnotationValue value) {
    return "<error>".equals(value.getValue());
  }

  private static void checkType(Element user, TypeMirror type, Report report) {
    TypeMirror missing = TypeRules.unresolvedPart(type);
    if (missing != null) {
      report.add(Problem.TYPE_UNRESOLVED, user, missing);
    }
  }
}
