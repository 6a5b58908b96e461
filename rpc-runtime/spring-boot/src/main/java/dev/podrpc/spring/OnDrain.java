package dev.podrpc.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks a method of a singleton bean as an action for {@link dev.podrpc.RpcRuntime#onDrain}. It
 * runs once, when the context begins to close, before the grace period. By then the pod has left
 * its shared queues. It still serves its own, and can make calls, so the method can hand sessions
 * to other pods. Shutdown waits for it for at most {@code podrpc.close-timeout}. What it throws is
 * logged. It does not run if the starter serves no bean.
 *
 * <p>The method takes no parameters, returns {@code void}, and is neither static nor private.
 * Otherwise the application fails to start.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface OnDrain {}
