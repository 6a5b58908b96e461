package dev.podrpc;

/** A reply came, but could not be read. The method may well have run. */
public final class RpcProtocolException extends RpcException {
  private static final long serialVersionUID = 1L;

  RpcProtocolException(String method, String target, String cause) {
    super(method, target, "cannot read the reply: " + cause);
  }
}
