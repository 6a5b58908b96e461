package dev.podrpc.annotation;

import dev.podrpc.internal.rules.Defaults;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Sets a method's route and how it is called. A method without it takes the defaults. */
@Documented
@Retention(RetentionPolicy.CLASS)
@Target(ElementType.METHOD)
public @interface Rpc {
  /**
   * The route, as {@code "VERB /path/{variable}?key&key"}; by default {@code POST
   * /<Interface>/<method>}. Parameters that it does not name are the fields of the body, except for
   * a {@code Stream} or a {@code Flow.Publisher}, whose items follow the request.
   */
  String value() default "";

  /**
   * How long a caller waits for the reply, in milliseconds. For a method that takes a stream, it
   * bounds the opening of the call. For a single result it then starts again at the end of the
   * input, so an upload can take as long as it needs.
   */
  @SuppressWarnings("exports") // The compiler copies the constant, so users never see its class.
  long timeoutMillis() default Defaults.TIMEOUT_MILLIS;

  /**
   * Whether a second run of the same request does no harm. A {@code GET} is always idempotent. Any
   * other method runs at most once, unless this is set.
   */
  boolean idempotent() default false;

  /** The one field of the reply that is the result; by default the whole reply is. */
  String unwrap() default "";

  /**
   * For a method that returns a stream: whether the timeout bounds only the opening of the stream.
   * By default the first item must come within it.
   */
  boolean mayStartSilent() default false;
}
