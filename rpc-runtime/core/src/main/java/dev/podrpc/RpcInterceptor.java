package dev.podrpc;

import java.util.concurrent.CompletionStage;

/**
 * Code that runs around every call, in a caller or in a pod. It must be thread-safe. Pings and
 * health requests do not pass through it.
 *
 * <p>For a blocking method, the whole chain runs on one thread, and {@link RpcCall#proceed} returns
 * a completed stage. For a method that returns a future, an interceptor should not block.
 */
@FunctionalInterface
public interface RpcInterceptor {
  /**
   * Returns the call's result, usually that of {@link RpcCall#proceed}. To refuse the call, throw
   * or return a failed stage.
   */
  CompletionStage<?> intercept(RpcCall call);
}
