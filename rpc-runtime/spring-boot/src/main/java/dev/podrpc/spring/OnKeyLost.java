package dev.podrpc.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a method of a singleton bean as a listener for {@link dev.podrpc.RpcSessions#onLost}. It
 * runs for each key that this pod has lost, among the keys of the contract that the bean
 * implements. Another pod may own the key by then, so the method should drop the session.
 *
 * <p>The method takes the key as its one {@code String} parameter, returns {@code void}, and is
 * neither static nor private. Otherwise the application fails to start.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface OnKeyLost {}
