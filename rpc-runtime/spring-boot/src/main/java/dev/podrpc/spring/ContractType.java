package dev.podrpc.spring;

import dev.podrpc.annotation.RpcEvents;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.generated.Binding;
import dev.podrpc.internal.rules.GeneratedClass;
import java.lang.reflect.Method;
import java.util.List;
import java.util.Objects;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.util.ClassUtils;
import org.springframework.util.ReflectionUtils;

/**
 * An interface marked {@link RpcService} or {@link RpcEvents}, and the way to the classes generated
 * for it.
 */
record ContractType(Class<?> type) {
  ContractType {
    if (!type.isAnnotationPresent(RpcService.class) && !type.isAnnotationPresent(RpcEvents.class)) {
      throw new IllegalArgumentException(
          type.getName() + " is not marked @RpcService or @RpcEvents");
    }
  }

  /** Every contract that a class implements, through its superclasses and their interfaces too. */
  static List<ContractType> implementedBy(Class<?> implementation) {
    return MergedAnnotations.from(implementation, MergedAnnotations.SearchStrategy.TYPE_HIERARCHY)
        .stream()
        .filter(found -> List.of(RpcService.class, RpcEvents.class).contains(found.getType()))
        .map(found -> (Class<?>) Objects.requireNonNull(found.getSource()))
        .filter(Class::isInterface) // A mock's class has a copy of the annotation.
        .map(ContractType::new)
        .distinct()
        .toList();
  }

  boolean isEvents() {
    return type.isAnnotationPresent(RpcEvents.class);
  }

  /** Only a contract of calls has one. */
  String queue() {
    return type.getAnnotation(RpcService.class).queue();
  }

  boolean isExtendedBy(ContractType other) {
    return !equals(other) && type.isAssignableFrom(other.type);
  }

  /** For events, this is the publisher. */
  Class<?> client() {
    return load(sender());
  }

  boolean hasAsClient(Class<?> candidate) {
    return candidate.getName().equals(sender().binaryName(type));
  }

  Binding bind(Object service) {
    GeneratedClass receiver = isEvents() ? GeneratedClass.SUBSCRIBER : GeneratedClass.SERVER;
    Method bind = ClassUtils.getMethod(load(receiver), "bind", type);
    return (Binding) Objects.requireNonNull(ReflectionUtils.invokeMethod(bind, null, service));
  }

  private GeneratedClass sender() {
    return isEvents() ? GeneratedClass.PUBLISHER : GeneratedClass.CLIENT;
  }

  private Class<?> load(GeneratedClass generated) {
    try {
      return ClassUtils.forName(generated.binaryName(type), type.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(
          generated.binaryName(type)
              + " was not generated: add dev.podrpc:rpc-processor to the annotation processors of"
              + " the build that compiles "
              + type.getName());
    }
  }
}
