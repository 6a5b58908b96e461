package dev.podrpc;

/** No reply came in time. The method may have run, or may still be running. */
public final class RpcTimeoutException extends RpcException {
  private static final long serialVersionUID = 1L;

  RpcTimeoutException(String method, String target, String detail) {
    super(method, target, detail);
  }
}
