package dev.podrpc.testing;

import java.util.List;
import java.util.Map;
import org.springframework.beans.factory.support.DefaultSingletonBeanRegistry;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.support.TestPropertySourceUtils;

/**
 * Does the work of {@link AutoConfigureBroker}. All instances are equal, so Spring can use a
 * context for several test classes.
 */
record SpringBroker() implements ContextCustomizerFactory, ContextCustomizer {
  private static final String BEAN = "podrpcTestBroker";
  private static final String GRACE_PERIOD = "podrpc.server.grace-period";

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
    MutablePropertySources sources = context.getEnvironment().getPropertySources();
    sources.addFirst(new MapPropertySource(BEAN, properties(broker, configuration)));
    sources.addLast(new MapPropertySource(BEAN + "Defaults", Map.of("podrpc.host-id", "test-pod")));
    context.getBeanFactory().registerSingleton(BEAN, broker);
    // It is registered before any other bean, so it is closed after all of them.
    ((DefaultSingletonBeanRegistry) context.getBeanFactory())
        .registerDisposableBean(BEAN, broker::close);
  }

  /** A session that a test has left open must not hold up the end of the run. */
  private static Map<String, Object> properties(
      TestBroker broker, MergedContextConfiguration test) {
    boolean hasOwnGracePeriod =
        TestPropertySourceUtils.convertInlinedPropertiesToMap(test.getPropertySourceProperties())
            .containsKey(GRACE_PERIOD);
    return hasOwnGracePeriod
        ? Map.of("podrpc.uri", broker.uri())
        : Map.of("podrpc.uri", broker.uri(), GRACE_PERIOD, "0s");
  }
}
