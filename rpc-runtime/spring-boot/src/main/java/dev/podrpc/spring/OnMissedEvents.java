package dev.podrpc.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a method that runs whenever this pod may have missed events, once they are flowing: when
 * its bean has been subscribed, and after each lost connection. Use it to clear a cache. What it
 * throws is logged.
 *
 * <p>The bean is a singleton that is marked {@code @Subscribe(eachPod = true)}. The method takes no
 * parameters, returns {@code void}, and is neither static nor private. Otherwise the application
 * fails to start.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface OnMissedEvents {}
