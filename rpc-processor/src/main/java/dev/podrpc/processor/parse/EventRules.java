package dev.podrpc.processor.parse;

import dev.podrpc.annotation.BreakerKey;
import dev.podrpc.annotation.Event;
import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.PoolKey;
import dev.podrpc.annotation.Rpc;
import dev.podrpc.annotation.ServeStale;
import dev.podrpc.annotation.SessionKey;
import dev.podrpc.internal.rules.QueueNameRules;
import java.lang.annotation.Annotation;
import java.util.List;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.type.TypeMirror;

/** Refuses what a call may have and an event may not. */
final class EventRules {
  private static final List<Class<? extends Annotation>> FOR_CALLS =
      List.of(
          Rpc.class,
          PerPod.class,
          ServeStale.class,
          BreakerKey.class,
          HostId.class,
          SessionKey.class,
          PoolKey.class);

  private EventRules() {}

  /** The type that a method's events have on the wire. */
  static String type(ExecutableElement method) {
    String written = Mirrors.string(Mirrors.find(method, Event.class), "value", "");
    return written.isEmpty() ? WireNames.snakeCase(method.getSimpleName().toString()) : written;
  }

  /** Returns whether a method can be read as an event. */
  static boolean check(Member member, Report report) {
    int before = report.size();
    ExecutableElement method = member.element();
    checkAnnotations(method, report);
    QueueNameRules.flaw(type(method), Integer.MAX_VALUE)
        .ifPresent(
            flaw ->
                report.addOn(
                    Problem.EVENT_TYPE_INVALID, method, Mirrors.find(method, Event.class), flaw));
    TypeMirror result = member.result();
    if (!TypeRules.isNothing(result) || Mirrors.rawName(result).equals("java.lang.Void")) {
      report.add(Problem.EVENT_RESULT, method);
    }
    for (int i = 0; i < method.getParameters().size(); i++) {
      Element parameter = method.getParameters().get(i);
      checkAnnotations(parameter, report);
      if (TypeRules.isStream(member.type().getParameterTypes().get(i))) {
        report.add(Problem.EVENT_STREAM, parameter);
      }
    }
    // An interface that is @PerPod has its own error, which its methods do not repeat.
    return report.size() == before && !member.inPerPodInterface();
  }

  /** Checks an interface, a method or a parameter. */
  static void checkAnnotations(Element element, Report report) {
    for (Class<? extends Annotation> annotation : FOR_CALLS) {
      AnnotationMirror found = Mirrors.find(element, annotation);
      if (found != null) {
        report.addOn(Problem.EVENT_OPTION, element, found, annotation.getSimpleName());
      }
    }
  }
}
