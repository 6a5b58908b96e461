package dev.podrpc;

import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.context.RequestLifetime;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.LongSupplier;

/**
 * Makes the context of a request for {@code rpc-testing}, which cannot reach the internal packages.
 *
 * @hidden
 */
@SuppressWarnings("InvalidBlockTag") // Error Prone does not know @hidden.
public final class SampleRequest {
  private final RequestLifetime lifetime;
  private final RpcContext context;

  /** {@code deadline} is an instant of {@code clock}. */
  public SampleRequest(OptionalLong deadline, LongSupplier clock) {
    lifetime = new RequestLifetime(deadline, clock, Runnable::run);
    context = new RpcContext(CallContext.ofRequest("test", "", Map.of(), lifetime));
  }

  /** The request's context. */
  public RpcContext context() {
    return context;
  }

  /** Cancels the request, and runs the actions of {@code onCancel} on this thread. */
  public void cancel() {
    lifetime.cancel();
  }
}
