package dev.podrpc.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The {@code String} or {@code UUID} parameter that sends a call to any pod that has joined the
 * pool of its value. It is also sent as an ordinary argument. Each pool has a breaker of its own.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PARAMETER)
public @interface PoolKey {
  /**
   * Whether a call to an empty pool goes to any pod of the service. Otherwise it fails with {@code
   * TargetUnavailableException}.
   */
  boolean orAnyPod() default false;
}
