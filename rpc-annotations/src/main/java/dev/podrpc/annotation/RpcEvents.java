package dev.podrpc.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an interface whose methods are events. The processor writes {@code XPublisher}, which sends
 * them, and {@code XSubscriber}, which binds an implementation that receives them.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface RpcEvents {
  /** The exchange that the events go to. If it does not exist, it is made as a durable fanout. */
  String exchange();
}
