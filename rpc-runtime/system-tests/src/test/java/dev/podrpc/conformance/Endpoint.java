package dev.podrpc.conformance;

import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * The remote call that an exchange stands for. A contract's name and its method's spell the Go
 * method's, and parameters have Go's names. Where Go adds constants or reshapes its arguments, that
 * method is a default one, which makes the remote call.
 */
record Endpoint(Method method, List<Object> arguments) {
  private static final Set<String> GO_ZEROS = Set.of("", "0", new UUID(0, 0).toString());

  static Endpoint of(Exchange exchange) throws ReflectiveOperationException {
    String name = exchange.goMethod().replace("WithDelay", "");
    Method method =
        Stream.of(CallServices.class, BusinessServices.class)
            .flatMap(holder -> Stream.of(holder.getDeclaredClasses()))
            .flatMap(contract -> Stream.of(contract.getDeclaredMethods()))
            .filter(
                each ->
                    name.equalsIgnoreCase(
                        each.getDeclaringClass().getSimpleName() + each.getName()))
            .findFirst()
            .orElseThrow(() -> new AssertionError("no contract has " + name));
    List<Object> arguments =
        Stream.of(method.getParameters()).map(each -> argument(each, exchange.args())).toList();
    return method.isDefault() ? remoteCallOf(method, arguments) : new Endpoint(method, arguments);
  }

  Class<?> contract() {
    return method.getDeclaringClass();
  }

  Object callOn(Object target) throws ReflectiveOperationException {
    return Generated.call(target, method, arguments.toArray());
  }

  private static Object argument(Parameter parameter, JsonNode args) {
    JsonNode value = args.required(parameter.getName());
    boolean optional = parameter.getAnnotatedType().isAnnotationPresent(Nullable.class);
    return optional && GO_ZEROS.contains(value.asString())
        ? null
        : Json.bind(value, parameter.getParameterizedType());
  }

  private static Endpoint remoteCallOf(Method adapter, List<Object> arguments)
      throws ReflectiveOperationException {
    List<Endpoint> calls = new ArrayList<>();
    Object recorder =
        Generated.fake(
            adapter.getDeclaringClass(),
            (self, method, given) -> {
              if (method.isDefault()) {
                return InvocationHandler.invokeDefault(self, method, given);
              }
              calls.add(new Endpoint(method, Stream.of(given).toList()));
              return null;
            });
    adapter.invoke(recorder, arguments.toArray());
    return calls.get(0);
  }
}
