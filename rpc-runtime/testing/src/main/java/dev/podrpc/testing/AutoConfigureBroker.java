package dev.podrpc.testing;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.springframework.test.context.ContextCustomizerFactories;

/**
 * Connects the application of a {@code @SpringBootTest} to the embedded broker. Each application
 * context gets a virtual host of its own, which is also a {@link TestBroker} bean. Unless the test
 * sets {@code podrpc.host-id}, that is {@code test-pod}. A closing context does not wait for
 * sessions, unless the test's own {@code properties} set {@code podrpc.server.grace-period}.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
@ContextCustomizerFactories(SpringBroker.class)
public @interface AutoConfigureBroker {}
