package dev.podrpc;

/** The target has as many calls in flight as the runtime allows, and nothing was sent. */
public final class TooManyCallsException extends RpcException {
  private static final long serialVersionUID = 1L;

  TooManyCallsException(String method, String target, String detail) {
    super(method, target, detail);
  }
}
