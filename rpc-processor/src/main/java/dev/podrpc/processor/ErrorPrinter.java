package dev.podrpc.processor;

import dev.podrpc.processor.parse.Problem;
import dev.podrpc.processor.parse.Report;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import javax.annotation.processing.Messager;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;
import javax.lang.model.util.ElementFilter;
import javax.tools.Diagnostic;

/** Hands findings to the compiler: each once, and on a line that the user can see. */
final class ErrorPrinter {
  private final Set<String> sources = new HashSet<>();
  private final Set<List<Object>> printed = new HashSet<>();

  void addSources(Set<? extends Element> roots) {
    ElementFilter.typesIn(roots).forEach(type -> sources.add(type.getQualifiedName().toString()));
  }

  /** A finding in a class file has no line, and is put on {@code origin}. */
  void print(Report report, Element origin, Messager messager) {
    for (Report.Finding finding : report.findings()) {
      boolean inSource = isInSource(finding.element());
      if (inSource && finding.problem() == Problem.TYPE_UNRESOLVED) {
        // The compiler says so itself, and more exactly.
        continue;
      }
      Element element = inSource ? finding.element() : origin;
      // Contracts that share a parent find its mistakes once each.
      if (!printed.add(List.of(element, finding.message()))) {
        continue;
      }
      if (inSource && finding.annotation() != null) {
        messager.printMessage(
            Diagnostic.Kind.ERROR, finding.message(), element, finding.annotation());
      } else {
        messager.printMessage(Diagnostic.Kind.ERROR, finding.message(), element);
      }
    }
  }

  private boolean isInSource(Element element) {
    for (Element outer = element; outer != null; outer = outer.getEnclosingElement()) {
      if (outer instanceof TypeElement type
          && sources.contains(type.getQualifiedName().toString())) {
        return true;
      }
    }
    return false;
  }
}
