package dev.podrpc;

/**
 * The target's queue does not exist, or another pod answered a ping. The method did not run. The
 * pod is unreachable now, though perhaps not for good: it may be reconnecting.
 */
public final class TargetUnavailableException extends RpcException {
  private static final long serialVersionUID = 1L;

  TargetUnavailableException(String method, String target, String detail) {
    super(method, target, detail);
  }
}
