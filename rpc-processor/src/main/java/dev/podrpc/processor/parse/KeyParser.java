package dev.podrpc.processor.parse;

import dev.podrpc.annotation.BreakerKey;
import dev.podrpc.annotation.HostId;
import dev.podrpc.annotation.PerPod;
import dev.podrpc.annotation.PoolKey;
import dev.podrpc.annotation.SessionKey;
import dev.podrpc.processor.model.ParameterModel;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import javax.lang.model.element.AnnotationMirror;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;

/** Reads session keys and pool keys, and checks that one thing chooses the pod of a method. */
final class KeyParser {
  private KeyParser() {}

  /** The keys that are written on a parameter. More than one is an error. */
  static List<ParameterModel.Key> keys(Element parameter) {
    List<ParameterModel.Key> keys = new ArrayList<>();
    AnnotationMirror session = Mirrors.find(parameter, SessionKey.class);
    if (session != null) {
      keys.add(
          new ParameterModel.Key(true, Mirrors.string(session, "create", "false").equals("true")));
    }
    AnnotationMirror pool = Mirrors.find(parameter, PoolKey.class);
    if (pool != null) {
      keys.add(
          new ParameterModel.Key(false, Mirrors.string(pool, "orAnyPod", "false").equals("true")));
    }
    return keys;
  }

  static String annotation(ParameterModel.Key key) {
    return key.session() ? "@SessionKey" : "@PoolKey";
  }

  static void checkChoiceOfPod(Member member, Report report) {
    ExecutableElement method = member.element();
    boolean perPod = member.inPerPodInterface() || Mirrors.has(method, PerPod.class);
    boolean hasHostId = false;
    for (Element parameter : method.getParameters()) {
      if (Mirrors.has(parameter, HostId.class)) {
        if (!perPod) {
          report.add(Problem.HOST_ID_NOT_PER_POD, parameter);
        } else if (hasHostId) {
          report.add(Problem.HOST_ID_DUPLICATE, parameter);
        }
        hasHostId = true;
      }
    }
    boolean hasKey = false;
    for (Element parameter : method.getParameters()) {
      for (ParameterModel.Key key : keys(parameter)) {
        if (hasHostId) {
          report.add(Problem.KEY_WITH_HOST_ID, parameter, annotation(key));
        } else if (hasKey) {
          report.add(Problem.KEY_DUPLICATE, parameter, annotation(key));
        } else if (key.session() != perPod) {
          report.add(
              perPod ? Problem.POOL_KEY_PER_POD : Problem.SESSION_KEY_NOT_PER_POD, parameter);
        } else if (!key.session() && hasBreakerKey(method)) {
          report.add(Problem.POOL_KEY_WITH_BREAKER_KEY, parameter);
        }
        hasKey = true;
      }
    }
    if (perPod && !hasHostId && !hasKey) {
      report.add(Problem.HOST_ID_MISSING, method);
    }
  }

  private static boolean hasBreakerKey(ExecutableElement method) {
    return Stream.<Element>concat(Stream.of(method), method.getParameters().stream())
        .anyMatch(element -> Mirrors.has(element, BreakerKey.class));
  }
}
