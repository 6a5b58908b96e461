package dev.podrpc.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Gives calls a breaker apart from their queue's. On a method its target is {@code
 * <queue>#<method>}; on a parameter it is {@code <queue>#<value>}, and a null value uses the
 * queue's breaker.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target({ElementType.METHOD, ElementType.PARAMETER})
public @interface BreakerKey {}
