package dev.podrpc;

/**
 * The runtime has reached one of its own limits, and nothing was sent. Either too many calls to the
 * target are in flight, or the requests that wait to be sent take too much memory.
 */
public final class TooManyCallsException extends RpcException {
  private static final long serialVersionUID = 1L;

  TooManyCallsException(String method, String target, String detail) {
    super(method, target, detail);
  }
}
