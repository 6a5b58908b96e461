package dev.podrpc.internal.hosting;

import dev.podrpc.RpcRuntime;
import dev.podrpc.annotation.RpcEvents;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.generated.Binding;
import dev.podrpc.internal.rules.GeneratedClass;
import java.util.List;
import java.util.stream.Stream;

/**
 * An interface marked {@link RpcService} or {@link RpcEvents}, and the way to the classes generated
 * for it.
 */
public record ContractType(Class<?> type) {
  public ContractType {
    if (!isMarked(type)) {
      throw new IllegalArgumentException(
          type.getName() + " is not marked @RpcService or @RpcEvents");
    }
  }

  /** Every contract that a class implements, through its superclasses and their interfaces too. */
  public static List<ContractType> implementedBy(Class<?> implementation) {
    return lineage(implementation)
        .filter(Class::isInterface) // A mock's class has a copy of the annotation.
        .filter(ContractType::isMarked)
        .distinct()
        .map(ContractType::new)
        .toList();
  }

  public boolean isEvents() {
    return type.isAnnotationPresent(RpcEvents.class);
  }

  /** Only a contract of calls has one. */
  public String queue() {
    return type.getAnnotation(RpcService.class).queue();
  }

  public boolean isExtendedBy(ContractType other) {
    return !equals(other) && type.isAssignableFrom(other.type);
  }

  /** For events, this is the publisher. */
  public Class<?> client() {
    return load(sender());
  }

  public boolean hasAsClient(Class<?> candidate) {
    return candidate.getName().equals(sender().binaryName(type));
  }

  public Object newClient(RpcRuntime runtime) {
    try {
      return client().getConstructor(RpcRuntime.class).newInstance(runtime);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("the client of " + type.getName() + " cannot be made", e);
    }
  }

  public Binding bind(Object service) {
    GeneratedClass receiver = isEvents() ? GeneratedClass.SUBSCRIBER : GeneratedClass.SERVER;
    try {
      return (Binding) load(receiver).getMethod("bind", type).invoke(null, service);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(type.getName() + " cannot be bound", e);
    }
  }

  private static boolean isMarked(Class<?> type) {
    return type.isAnnotationPresent(RpcService.class) || type.isAnnotationPresent(RpcEvents.class);
  }

  private static Stream<Class<?>> lineage(Class<?> type) {
    Stream<Class<?>> parents =
        Stream.concat(Stream.of(type.getInterfaces()), Stream.ofNullable(type.getSuperclass()));
    return Stream.concat(Stream.of(type), parents.flatMap(ContractType::lineage));
  }

  private GeneratedClass sender() {
    return isEvents() ? GeneratedClass.PUBLISHER : GeneratedClass.CLIENT;
  }

  private Class<?> load(GeneratedClass generated) {
    try {
      return Class.forName(generated.binaryName(type), false, type.getClassLoader());
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException(
          generated.binaryName(type)
              + " was not generated: add dev.podrpc:rpc-processor to the annotation processors of"
              + " the build that compiles "
              + type.getName());
    }
  }
}
