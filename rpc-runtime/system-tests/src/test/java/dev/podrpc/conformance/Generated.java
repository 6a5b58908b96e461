package dev.podrpc.conformance;

import dev.podrpc.RpcRuntime;
import dev.podrpc.generated.Binding;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;

/** Reaches the generated classes of a nested contract that a test knows only at run time. */
final class Generated {
  private Generated() {}

  static Object client(Class<?> contract, RpcRuntime runtime) throws ReflectiveOperationException {
    return load(contract, "Client").getConstructor(RpcRuntime.class).newInstance(runtime);
  }

  static Binding bind(Class<?> contract, InvocationHandler service)
      throws ReflectiveOperationException {
    return (Binding)
        load(contract, "Server").getMethod("bind", contract).invoke(null, fake(contract, service));
  }

  static Object fake(Class<?> contract, InvocationHandler service) {
    return Proxy.newProxyInstance(contract.getClassLoader(), new Class<?>[] {contract}, service);
  }

  /** Calls the target's method of that signature, and throws what it throws. */
  static Object call(Object target, Method like, Object... arguments)
      throws ReflectiveOperationException {
    try {
      return target
          .getClass()
          .getMethod(like.getName(), like.getParameterTypes())
          .invoke(target, arguments);
    } catch (InvocationTargetException e) {
      if (e.getCause() instanceof RuntimeException thrown) {
        throw thrown;
      }
      throw e;
    }
  }

  private static Class<?> load(Class<?> contract, String suffix) throws ClassNotFoundException {
    return Class.forName(contract.getName().replace('$', '_') + suffix);
  }
}
