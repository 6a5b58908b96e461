package dev.podrpc.testing;

import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;

/**
 * Does the work of {@link AutoConfigureBroker}. All instances are equal, so Spring can use a
 * context for several test classes.
 */
record SpringBroker() implements ContextCustomizerFactory, ContextCustomizer {
  private static final String BEAN = "podrpcTestBroker";

  /** Spring keeps contexts until the JVM ends, so the broker lasts that long too. */
  private static final class Shared {
    static final EmbeddedBroker BROKER = EmbeddedBroker.start();
  }

  @Override
  public ContextCustomizer createContextCustomizer(
      Class<?> test, List<ContextConfigurationAttributes> attributes) {
    return this;
  }

  @Override
  public void customizeContext(
      ConfigurableApplicationContext context, MergedContextConfiguration configuration) {
    TestBroker broker = Shared.BROKER.isolate();
    context
        .getEnvironment()
        .getPropertySources()
        .addFirst(new MapPropertySource(BEAN, Map.of("podrpc.uri", broker.uri())));
    context
        .getEnvironment()
        .getPropertySources()
        .addLast(new MapPropertySource(BEAN + "Defaults", Map.of("podrpc.host-id", "test-pod")));
    context.getBeanFactory().registerSingleton(BEAN, broker);
    // It is registered before any other bean, so it is closed after all of them.
    ((DefaultSingletonBeanRegistry) context.getBeanFactory())
        .registerDisposableBean(BEAN, broker::close);
  }
}
