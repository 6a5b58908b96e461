package dev.podrpc;

import dev.podrpc.internal.context.Interceptors;
import java.util.List;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Shows the engine's calls to the user's interceptors. */
record InterceptedCall(Interceptors.Step step) implements RpcCall {
  static Interceptors chainOf(List<RpcInterceptor> interceptors) {
    return new Interceptors(
        interceptors.stream()
            .<Interceptors.Interceptor>map(
                each -> step -> each.intercept(new InterceptedCall(step)))
            .toList());
  }

  @Override
  public String method() {
    return step.method();
  }

  @Override
  public List<@Nullable Object> arguments() {
    return step.arguments().get();
  }

  @Override
  public RpcContext context() {
    return new RpcContext(step.context());
  }

  @Override
  public CompletionStage<@Nullable Object> proceed(RpcContext context) {
    return step.next().apply(context.unwrap());
  }

  @Override
  public String toString() {
    return "RpcCall[" + method() + "]";
  }
}
