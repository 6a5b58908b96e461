package dev.podrpc.spring;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Adds client and publisher beans for contracts outside the application's packages, such as those
 * from a jar. Put it on any configuration class. Start-up fails if a class is no contract, or has
 * no generated client.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface RpcClients {
  /** The interfaces, each marked {@code @RpcService} or {@code @RpcEvents}. */
  Class<?>[] value();
}
