package dev.podrpc;

import dev.podrpc.internal.wire.Text;
import java.time.Duration;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A call did not give its result. The subclass says why. */
public abstract class RpcException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String method;
  private final String target;
  private @Nullable String pod;
  private long waitedMillis;

  RpcException(String method, String target, String detail) {
    this(method, target, detail, true);
  }

  RpcException(String method, String target, String detail, boolean hasStackTrace) {
    super(detail, null, true, hasStackTrace);
    this.method = method;
    this.target = target;
  }

  /** The method that was called, as {@code PipecatV1.get}. Empty if a handler made this. */
  public final String method() {
    return method;
  }

  /**
   * The breaker's target: the queue, and any key after a {@code #}. Empty if a handler made this.
   */
  public final String target() {
    return target;
  }

  /**
   * The pod that answered: its host id, or else its {@code HOSTNAME}. Empty if none answered, or if
   * it is a pod that does not name itself, such as a Go service.
   */
  public final Optional<String> pod() {
    return Optional.ofNullable(pod);
  }

  /** How long the request waited before {@link #pod} started or refused it. Empty if that is. */
  public final Optional<Duration> waited() {
    return pod().map(known -> Duration.ofMillis(waitedMillis));
  }

  @Override
  public final String getMessage() {
    if (method.isEmpty()) {
      return detail();
    }
    String from =
        pod == null
            ? ""
            : " (pod " + Text.oneLine(pod) + ", where the request waited " + waitedMillis + " ms)";
    return method + " on " + target + ": " + detail() + from;
  }

  void answeredBy(String name, long afterMillis) {
    pod = name;
    waitedMillis = afterMillis;
  }

  String detail() {
    return String.valueOf(super.getMessage());
  }
}
