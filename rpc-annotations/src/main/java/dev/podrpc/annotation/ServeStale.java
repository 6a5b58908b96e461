package dev.podrpc.annotation;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Lets an idempotent method fall back on its last good result for the same arguments. It is tried
 * before the client's own fallback. The method can neither take nor return a stream.
 */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface ServeStale {
  /** The age past which a result is no longer served. */
  long maxAgeSeconds();
}
