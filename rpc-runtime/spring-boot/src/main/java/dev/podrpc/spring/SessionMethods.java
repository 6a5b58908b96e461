package dev.podrpc.spring;

import dev.podrpc.RpcRuntime;
import dev.podrpc.internal.hosting.OwnContract;
import java.lang.annotation.Annotation;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.framework.AopProxyUtils;
import org.springframework.aop.scope.ScopedProxyUtils;
import org.springframework.aop.support.AopUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.core.MethodIntrospector;
import org.springframework.core.annotation.AnnotationUtils;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * Finds the methods of beans that are marked {@link AcceptWhile}, {@link OnDrain}, {@link
 * OnKeyLost} or {@link OnMissedEvents}.
 */
final class SessionMethods {
  private record Marked<A>(A mark, String beanName, String label, Object bean, Method method) {
    @Nullable Object invoke(Object... arguments) {
      return ReflectionUtils.invokeMethod(method, bean, arguments);
    }
  }

  private SessionMethods() {}

  static void addConditions(ListableBeanFactory beans, RpcRuntime runtime) {
    for (Marked<AcceptWhile> each : find(beans, AcceptWhile.class, boolean.class)) {
      require(each.mark().value().length > 0, each.label(), "must name a method");
      for (String pattern : each.mark().value()) {
        try {
          runtime.acceptWhile(pattern, () -> Boolean.TRUE.equals(each.invoke()));
        } catch (IllegalArgumentException e) {
          throw new IllegalStateException(each.label() + ": " + e.getMessage(), e);
        }
      }
    }
  }

  static void addKeyListeners(ListableBeanFactory beans, RpcRuntime runtime) {
    for (Marked<OnKeyLost> each : find(beans, OnKeyLost.class, void.class, String.class)) {
      Class<?> contract =
          OwnContract.of(
              AopProxyUtils.ultimateTargetClass(each.bean()),
              each.label(),
              "sessions(contract).onLost");
      runtime.sessions(contract).onLost(each::invoke);
    }
  }

  static List<Runnable> drainActions(ListableBeanFactory beans) {
    return find(beans, OnDrain.class, void.class).stream()
        .<Runnable>map(each -> each::invoke)
        .toList();
  }

  /** They are listed under the names of their beans. */
  static Map<String, List<Runnable>> missedEventsActions(ListableBeanFactory beans) {
    Map<String, List<Runnable>> actions = new HashMap<>();
    for (Marked<OnMissedEvents> each : find(beans, OnMissedEvents.class, void.class)) {
      actions.computeIfAbsent(each.beanName(), absent -> new ArrayList<>()).add(each::invoke);
    }
    return actions;
  }

  /** A lazy bean is created only if it has such a method. */
  private static <A extends Annotation> List<Marked<A>> find(
      ListableBeanFactory beans, Class<A> mark, Class<?> result, Class<?>... parameters) {
    List<Marked<A>> found = new ArrayList<>();
    for (String name : beans.getBeanNamesForType(Object.class)) {
      Class<?> type = ScopedProxyUtils.isScopedTarget(name) ? null : classOf(beans, name);
      if (type == null || !AnnotationUtils.isCandidateClass(type, mark)) {
        continue;
      }
      MethodIntrospector.MetadataLookup<A> lookup =
          method -> AnnotationUtils.findAnnotation(method, mark);
      MethodIntrospector.selectMethods(type, lookup)
          .forEach(
              (method, given) -> {
                String label =
                    "the @%s method %s of the bean %s"
                        .formatted(mark.getSimpleName(), method.getName(), name);
                requireShape(method, result, List.of(parameters), label);
                require(beans.isSingleton(name), label, "must be on a singleton bean");
                Object bean = beans.getBean(name);
                found.add(new Marked<>(given, name, label, bean, invocable(method, bean, label)));
              });
    }
    return found;
  }

  /** A JDK proxy's own class has none of its target's annotations. */
  private static @Nullable Class<?> classOf(ListableBeanFactory beans, String name) {
    Class<?> type = beans.getType(name);
    if (type == null) {
      return null;
    }
    return Proxy.isProxyClass(type) && beans.isSingleton(name)
        ? AopProxyUtils.ultimateTargetClass(beans.getBean(name))
        : ClassUtils.getUserClass(type);
  }

  private static void requireShape(
      Method method, Class<?> result, List<Class<?>> parameters, String label) {
    require(
        List.of(method.getParameterTypes()).equals(parameters) && method.getReturnType() == result,
        label,
        "must take %s and return %s"
            .formatted(
                parameters.isEmpty() ? "no parameters" : "one " + parameters.get(0).getSimpleName(),
                result));
    require(
        !Modifier.isStatic(method.getModifiers()) && !Modifier.isPrivate(method.getModifiers()),
        label,
        "must be neither static nor private");
  }

  /** The call goes through the bean's proxy, so that its advice applies. */
  private static Method invocable(Method method, Object bean, String label) {
    require(
        !AopUtils.isCglibProxy(bean) || !Modifier.isFinal(method.getModifiers()),
        label,
        "must not be final, since the bean has a proxy");
    try {
      Method invocable = AopUtils.selectInvocableMethod(method, bean.getClass());
      ReflectionUtils.makeAccessible(invocable);
      return invocable;
    } catch (IllegalStateException e) {
      throw new IllegalStateException(label + " must be in an interface of the bean's proxy", e);
    }
  }

  private static void require(boolean holds, String label, String rule) {
    if (!holds) {
      throw new IllegalStateException(label + " " + rule);
    }
  }
}
