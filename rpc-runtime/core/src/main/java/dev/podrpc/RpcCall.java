package dev.podrpc;

import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** One call, as an {@link RpcInterceptor} sees it. */
public interface RpcCall {
  /** The method, as {@code PipecatV1.start}. A raw request is {@code RpcRuntime.sendRequest}. */
  String method();

  /**
   * The arguments, in the method's order, in a list that cannot be changed. A pod decodes them when
   * they are first asked for. If they cannot be read this throws, and letting that exception
   * through gives the caller a 400.
   */
  List<@Nullable Object> arguments();

  /** The call's context, which is also the current one. */
  RpcContext context();

  /**
   * Goes on to the next interceptor, or to the call itself. It never throws: a failure fails the
   * stage.
   */
  default CompletionStage<@Nullable Object> proceed() {
    return proceed(context());
  }

  /** As {@link #proceed()}, in another context. */
  CompletionStage<@Nullable Object> proceed(RpcContext context);
}
