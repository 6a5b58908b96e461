package dev.podrpc;

/** A call did not give its result. The subclass says why. */
public abstract class RpcException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  private final String method;
  private final String target;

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

  @Override
  public final String getMessage() {
    return method.isEmpty() ? detail() : method + " on " + target + ": " + detail();
  }

  String detail() {
    return String.valueOf(super.getMessage());
  }
}
