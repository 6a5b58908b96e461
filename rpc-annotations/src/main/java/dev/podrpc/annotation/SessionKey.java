package dev.podrpc.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The {@code String} or {@code UUID} parameter that sends a {@link PerPod} call to the pod that
 * owns its value. It takes the place of a {@link HostId}, and is also sent as an ordinary argument.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.PARAMETER)
public @interface SessionKey {
  /**
   * Whether a pod becomes the owner of a key that has none, before the handler runs. Otherwise such
   * a call fails with {@code TargetUnavailableException}.
   */
  boolean create() default false;
}
