package dev.podrpc.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a method of a singleton bean as a condition for {@link dev.podrpc.RpcRuntime#acceptWhile}.
 * While it returns false, requests for the matching methods go to another pod, or wait, and this
 * pod still serves its other methods. The condition is in place before the first request.
 *
 * <p>The method takes no parameters, returns {@code boolean}, and is neither static nor private.
 * Otherwise the application fails to start. It should be quick, and throwing counts as false.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface AcceptWhile {
  /** One or more of {@code Contract.method}, where {@code *} stands for any run of characters. */
  String[] value();
}
