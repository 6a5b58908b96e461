package dev.podrpc.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Says how a bean that implements an {@code @RpcEvents} interface is subscribed. Put it on the
 * bean's class or its {@code @Bean} method. A bean without it uses the durable queue {@code
 * <service name>.subscribe}, which the application's pods share.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
public @interface Subscribe {
  /** The durable queue to use instead. It may hold placeholders, as in {@code ${billing.queue}}. */
  String queue() default "";

  /**
   * Whether every pod gets each event, as with {@link dev.podrpc.RpcRuntime#subscribeEachPod}. The
   * start fails if a queue is named too. See {@link OnMissedEvents}.
   */
  boolean eachPod() default false;
}
