package dev.podrpc.testing;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;

/**
 * Lets a test, and its {@code @BeforeEach} and {@code @AfterEach} methods, take a {@link
 * TestBroker} parameter. One broker serves the whole run, and each test has a virtual host of its
 * own. A constructor or {@code @BeforeAll} method that takes one gets another, which the class
 * shares.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(BrokerExtension.class)
public @interface WithBroker {}
