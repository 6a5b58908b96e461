package dev.podrpc.annotation;

import dev.podrpc.internal.rules.Defaults;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Marks an interface {@code X} as a contract. The processor writes {@code XClient} and {@code
 * XServer} beside it, and each abstract method, inherited ones too, becomes a remote call.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.TYPE)
public @interface RpcService {
  /** The queue that all pods of the service share. At most 255 bytes of UTF-8. */
  String queue();

  /** The name of one pod's queue. It holds {@code {host}} once, and may hold {@code {queue}}. */
  @SuppressWarnings("exports") // The compiler copies the constant, so users never see its class.
  String podQueue() default Defaults.POD_QUEUE;

  /**
   * The encoding in which callers send. A pod reads both, and replies in the encoding of the
   * request. So upgrade the pods first, and then change this.
   */
  Encoding encoding() default Encoding.JSON;
}
