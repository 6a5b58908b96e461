package dev.podrpc.processor.parse;

import java.util.ArrayList;
import java.util.List;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import org.jspecify.annotations.Nullable;

/** The mistakes found so far. Parsing goes on after one, so that the user sees them all at once. */
public final class Report {
  /** One mistake, on an element or on one of its annotations. */
  public record Finding(
      Problem problem, String message, Element element, @Nullable AnnotationMirror annotation) {}

  private final List<Finding> findings = new ArrayList<>();

  /** Adds a mistake. The message's first argument is always the element's name. */
  public void add(Problem problem, Element element, Object... arguments) {
    addOn(problem, element, null, arguments);
  }

  void addOn(
      Problem problem,
      Element element,
      @Nullable AnnotationMirror annotation,
      Object... arguments) {
    List<Object> all = new ArrayList<>(List.of(arguments));
    all.add(0, Mirrors.describe(element));
    findings.add(new Finding(problem, problem.message(all.toArray()), element, annotation));
  }

  public List<Finding> findings() {
    return List.copyOf(findings);
  }

  /**
   * Whether a later round could give another answer: other processors add types, and Lombok adds
   * annotations.
   */
  public boolean isWaiting() {
    return findings.stream()
        .anyMatch(
            finding ->
                finding.problem() == Problem.TYPE_UNRESOLVED
                    || finding.problem() == Problem.JACKSON_2);
  }

  int size() {
    return findings.size();
  }
}
