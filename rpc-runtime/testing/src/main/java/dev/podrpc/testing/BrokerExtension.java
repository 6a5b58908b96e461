package dev.podrpc.testing;

import java.util.function.Supplier;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Keeps the broker in the run's store and each virtual host in its test's, which close them. */
final class BrokerExtension implements ParameterResolver {
  private static final ExtensionContext.Namespace NAMESPACE =
      ExtensionContext.Namespace.create(BrokerExtension.class);

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == TestBroker.class;
  }

  @Override
  public TestBroker resolveParameter(ParameterContext parameter, ExtensionContext context) {
    EmbeddedBroker shared =
        (EmbeddedBroker) stored(context.getRoot(), EmbeddedBroker::start, "broker");
    // A store also looks in its parents, so the key must differ from the class's.
    return (TestBroker) stored(context, shared::isolate, context.getUniqueId());
  }

  private static AutoCloseable stored(
      ExtensionContext context, Supplier<AutoCloseable> open, String key) {
    return context
        .getStore(NAMESPACE)
        .getOrComputeIfAbsent(key, absent -> new Held(open.get()), Held.class)
        .resource();
  }

  /** JUnit before 5.13 closes only a {@code CloseableResource}, and later ones want both. */
  @SuppressWarnings({"deprecation", "try"})
  private record Held(AutoCloseable resource)
      implements ExtensionContext.Store.CloseableResource, AutoCloseable {
    @Override
    public void close() throws Exception {
      resource.close();
    }
  }
}
