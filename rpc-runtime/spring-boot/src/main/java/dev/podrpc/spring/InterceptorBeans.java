package dev.podrpc.spring;

import dev.podrpc.RpcInterceptor;
import dev.podrpc.RpcRuntime;
import java.lang.annotation.Annotation;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.util.function.SingletonSupplier;

/**
 * Gives a builder the application's interceptors. They are made after the runtime, so that they can
 * use clients themselves.
 */
final class InterceptorBeans {
  private InterceptorBeans() {}

  static void apply(ListableBeanFactory beans, RpcRuntime.Builder builder) {
    List<String> names = List.of(beans.getBeanNamesForType(RpcInterceptor.class));
    List<String> client = marked(beans, names, ClientInterceptor.class);
    List<String> server = marked(beans, names, ServerInterceptor.class);
    for (String name : names) {
      if (!client.contains(name) && !server.contains(name)) {
        throw new IllegalStateException(
            "the interceptor bean "
                + name
                + " does not say which side it is for: mark it @ClientInterceptor, @ServerInterceptor or both");
      }
    }
    add(beans, client, builder::clientInterceptor);
    add(beans, server, builder::serverInterceptor);
  }

  private static List<String> marked(
      ListableBeanFactory beans, List<String> names, Class<? extends Annotation> side) {
    return names.stream().filter(name -> beans.findAnnotationOnBean(name, side) != null).toList();
  }

  private static void add(
      ListableBeanFactory beans, List<String> names, Consumer<RpcInterceptor> builder) {
    SingletonSupplier<List<RpcInterceptor>> ordered =
        SingletonSupplier.of(
            () -> {
              List<Object> own = names.stream().map(beans::getBean).toList();
              return beans
                  .getBeanProvider(RpcInterceptor.class)
                  .orderedStream()
                  .filter(own::contains)
                  .toList();
            });
    IntStream.range(0, names.size())
        .forEach(index -> builder.accept(call -> ordered.obtain().get(index).intercept(call)));
  }
}
