package dev.podrpc.spring;

import dev.podrpc.RpcInterceptor;
import dev.podrpc.RpcRuntime;
import java.lang.annotation.Annotation;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.HierarchicalBeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.util.function.SingletonSupplier;

/**
 * Gives a builder the application's interceptors. They are made after the runtime, so that they can
 * use clients themselves.
 */
final class InterceptorBeans {
  private InterceptorBeans() {}

  static void apply(ListableBeanFactory beans, RpcRuntime.Builder builder) {
    List<String> names =
        List.of(BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, RpcInterceptor.class));
    List<String> client = marked(beans, ClientInterceptor.class);
    List<String> server = marked(beans, ServerInterceptor.class);
    for (String name : Stream.concat(client.stream(), server.stream()).toList()) {
      if (!names.contains(name)) {
        throw new IllegalStateException(
            "the bean "
                + name
                + " is marked as an interceptor, but is not declared as an RpcInterceptor");
      }
    }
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

  /** The names of the beans that have a mark, in this context and its parents. It makes no bean. */
  static List<String> marked(ListableBeanFactory beans, Class<? extends Annotation> side) {
    Stream<String> inherited =
        beans instanceof HierarchicalBeanFactory child
                && child.getParentBeanFactory() instanceof ListableBeanFactory parent
            ? marked(parent, side).stream().filter(name -> !child.containsLocalBean(name))
            : Stream.empty();
    return Stream.concat(
            Stream.of(beans.getBeanNamesForType(Object.class, true, false))
                .filter(name -> beans.findAnnotationOnBean(name, side, false) != null),
            inherited)
        .toList();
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
