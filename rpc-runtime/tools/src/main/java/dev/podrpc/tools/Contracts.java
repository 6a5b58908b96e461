package dev.podrpc.tools;

import dev.podrpc.annotation.RpcEvents;
import dev.podrpc.annotation.RpcService;
import dev.podrpc.generated.Contract;
import dev.podrpc.internal.contract.ContractDescriptor;
import dev.podrpc.internal.rules.GeneratedClass;
import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.List;

/** Finds what the processor has written about a contract. */
final class Contracts {
  private Contracts() {}

  static ContractDescriptor describe(Class<?> contract) {
    if (!contract.isAnnotationPresent(RpcService.class)
        && !contract.isAnnotationPresent(RpcEvents.class)) {
      throw new IllegalArgumentException(
          contract.getName() + " is not marked @RpcService or @RpcEvents");
    }
    List<String> names = new ArrayList<>();
    for (Class<?> outer = contract; outer != null; outer = outer.getEnclosingClass()) {
      names.add(0, outer.getSimpleName());
    }
    String inPackage = contract.getPackageName().isEmpty() ? "" : contract.getPackageName() + ".";
    String generated = inPackage + GeneratedClass.DESCRIPTORS.simpleName(names);
    try {
      Field field =
          Class.forName(generated, true, contract.getClassLoader()).getDeclaredField("CONTRACT");
      field.setAccessible(true);
      return ((Contract) field.get(null)).descriptor();
    } catch (ReflectiveOperationException e) {
      throw new IllegalArgumentException(
          generated + " was not found: compile " + contract.getName() + " with rpc-processor", e);
    }
  }

  /** Loads a class by its binary name, or by the name that source code gives a nested class. */
  static Class<?> load(String name, ClassLoader loader) {
    for (String binary = name; ; binary = binary.replaceFirst("\\.(?=[^.]*$)", "\\$")) {
      try {
        return Class.forName(binary, false, loader);
      } catch (ClassNotFoundException e) {
        if (!binary.contains(".")) {
          throw new IllegalArgumentException(
              name + " is not on the class path: give its jar or folder to --class-path", e);
        }
      }
    }
  }
}
