package dev.podrpc.spring;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.podrpc.RpcStatusException;
import dev.podrpc.annotation.Body;
import jakarta.validation.Constraint;
import jakarta.validation.ConstraintViolation;
import jakarta.validation.ElementKind;
import jakarta.validation.NoProviderFoundException;
import jakarta.validation.Path;
import jakarta.validation.Valid;
import jakarta.validation.Validation;
import jakarta.validation.Validator;
import jakarta.validation.ValidatorFactory;
import jakarta.validation.metadata.MethodDescriptor;
import jakarta.validation.metadata.MethodType;
import jakarta.validation.metadata.ParameterDescriptor;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.aopalliance.intercept.MethodInterceptor;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.aop.framework.ProxyFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.util.ReflectionUtils;
import tools.jackson.databind.PropertyNamingStrategies;

/**
 * Checks the constraints on a contract's parameters before its bean is called. It is loaded only if
 * Bean Validation is present.
 */
final class ParameterValidation {
  /** One detail of the error. {@code field} is the name on the wire. */
  record Violation(String field, String message) {}

  private static final Logger log = LoggerFactory.getLogger(ParameterValidation.class);

  private static final int MAX_VIOLATIONS = 100;

  private ParameterValidation() {}

  /** Returns the bean itself if its contract has no constraints, or nothing can check them. */
  static Object around(Object bean, Class<?> contract, ListableBeanFactory beans) {
    return around(
        bean,
        contract,
        () ->
            beans
                .getBeanProvider(Validator.class)
                .getIfUnique(
                    () -> StreamItems.validatorOf(Validation.buildDefaultValidatorFactory())));
  }

  static Object around(Object bean, Class<?> contract, Supplier<Validator> provider) {
    Validator validator;
    try {
      Validator given = provider.get();
      validator =
          given instanceof ValidatorFactory factory && takesStreams(contract)
              ? StreamItems.validatorOf(factory)
              : given;
    } catch (NoProviderFoundException e) {
      if (declaresConstraints(contract)) {
        log.warn(
            "The constraints of {} are not checked, since there is no provider of Bean Validation."
                + " Add spring-boot-starter-validation, or set podrpc.server.validation to false.",
            contract.getName());
      }
      return bean;
    }
    if (validator
        .getConstraintsForClass(contract)
        .getConstrainedMethods(MethodType.NON_GETTER)
        .isEmpty()) {
      return bean;
    }
    ProxyFactory proxy = new ProxyFactory();
    proxy.addInterface(contract);
    proxy.setTarget(bean);
    proxy.addAdvice(
        (MethodInterceptor)
            call -> {
              check(validator, bean, call.getMethod(), call.getArguments());
              return call.proceed();
            });
    return proxy.getProxy(contract.getClassLoader());
  }

  /**
   * A stream whose items have constraints is replaced by one that checks them. An item is not
   * refused with INVALID_FIELDS, which tells a caller that the method did not run.
   */
  private static void check(
      Validator validator, Object bean, Method method, @Nullable Object[] arguments) {
    refuse(
        "INVALID_FIELDS",
        method,
        validator.forExecutables().validateParameters(bean, method, arguments));
    for (int i = 0; i < arguments.length; i++) {
      int index = i;
      Object argument = arguments[i];
      if (argument != null
          && StreamItems.isStream(method.getParameterTypes()[i])
          && constrainsItems(validator, bean, method, i)) {
        @Nullable Object[] original = arguments.clone();
        arguments[i] =
            StreamItems.checked(
                method.getParameterTypes()[i],
                argument,
                () ->
                    refuse(
                        "BAD_ITEM",
                        method,
                        validator
                            .forExecutables()
                            .validateParameters(bean, method, original)
                            .stream()
                            .filter(violation -> isOfParameter(violation, index))
                            .collect(Collectors.toSet())));
      }
    }
  }

  private static boolean constrainsItems(
      Validator validator, Object bean, Method method, int index) {
    MethodDescriptor constraints =
        validator
            .getConstraintsForClass(bean.getClass())
            .getConstraintsForMethod(method.getName(), method.getParameterTypes());
    if (constraints == null) {
      return false;
    }
    ParameterDescriptor parameter = constraints.getParameterDescriptors().get(index);
    return parameter.isCascaded() || !parameter.getConstrainedContainerElementTypes().isEmpty();
  }

  /** The handler may have changed the other arguments by the time that it reads an item. */
  private static boolean isOfParameter(ConstraintViolation<Object> violation, int index) {
    for (Path.Node node : violation.getPropertyPath()) {
      if (node.getKind() == ElementKind.PARAMETER) {
        return node.as(Path.ParameterNode.class).getParameterIndex() == index;
      }
    }
    return false;
  }

  private static boolean takesStreams(Class<?> contract) {
    return Stream.of(contract.getMethods())
        .flatMap(method -> Stream.of(method.getParameterTypes()))
        .anyMatch(StreamItems::isStream);
  }

  private static boolean declaresConstraints(Class<?> contract) {
    return Stream.of(contract.getMethods())
        .flatMap(method -> Stream.of(method.getParameters()))
        .flatMap(parameter -> Stream.of(parameter.getAnnotations()))
        .anyMatch(
            each ->
                each instanceof Valid
                    || each.annotationType().isAnnotationPresent(Constraint.class));
  }

  private static void refuse(String reason, Method method, Set<ConstraintViolation<Object>> found) {
    List<Violation> violations =
        found.stream()
            .map(each -> new Violation(fieldOf(method, each), each.getMessage()))
            .sorted(Comparator.comparing(Violation::toString))
            .limit(MAX_VIOLATIONS)
            .toList();
    if (!violations.isEmpty()) {
      throw new RpcStatusException(
          400,
          "INVALID_ARGUMENT",
          reason,
          violations.stream()
              .map(each -> each.field() + " " + each.message())
              .collect(Collectors.joining("; ")),
          violations);
    }
  }

  private static String fieldOf(Method method, ConstraintViolation<Object> violation) {
    StringBuilder field = new StringBuilder();
    for (Path.Node node : violation.getPropertyPath()) {
      if (node.isInIterable()) {
        field
            .append('[')
            .append(Objects.toString(node.getIndex(), Objects.toString(node.getKey(), "")))
            .append(']');
      }
      if (node.getKind() == ElementKind.PARAMETER) {
        Parameter parameter =
            method.getParameters()[node.as(Path.ParameterNode.class).getParameterIndex()];
        field.append(
            parameter.isAnnotationPresent(Body.class)
                ? ""
                : wireName(parameter.getName(), parameter));
      } else if (node.getKind() == ElementKind.PROPERTY) {
        Field declared =
            ReflectionUtils.findField(violation.getLeafBean().getClass(), node.getName());
        field.append(field.isEmpty() ? "" : ".").append(wireName(node.getName(), declared));
      }
    }
    return field.toString();
  }

  private static String wireName(String name, @Nullable AnnotatedElement declaration) {
    JsonProperty renamed =
        declaration == null ? null : declaration.getAnnotation(JsonProperty.class);
    return renamed != null && !renamed.value().isEmpty()
        ? renamed.value()
        : PropertyNamingStrategies.SNAKE_CASE.nameForField(null, null, name);
  }
}
