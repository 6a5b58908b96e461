package dev.podrpc.kotlin;

import dev.podrpc.RpcContext;
import dev.podrpc.internal.context.CallContext;
import kotlin.coroutines.AbstractCoroutineContextElement;
import kotlin.coroutines.CoroutineContext;
import kotlinx.coroutines.ThreadContextElement;

/**
 * Gives a coroutine an {@link RpcContext}, on whichever thread it runs. The coroutine's calls then
 * carry that context's headers and keep to its deadline. A handler that is a suspend function, or
 * that returns a flow, has its request's context already.
 */
public final class RpcCoroutineContext extends AbstractCoroutineContextElement
    implements ThreadContextElement<Runnable> {
  private static final CoroutineContext.Key<RpcCoroutineContext> KEY =
      new CoroutineContext.Key<>() {};

  private final CallContext context;

  /** Takes the context that is current now. */
  public RpcCoroutineContext() {
    this(RpcContext.current());
  }

  /** Takes the given context. */
  public RpcCoroutineContext(RpcContext context) {
    super(KEY);
    this.context = context.get(CallContext::current);
  }

  @Override
  public Runnable updateThreadContext(CoroutineContext coroutine) {
    return context.enter();
  }

  @Override
  public void restoreThreadContext(CoroutineContext coroutine, Runnable leave) {
    leave.run();
  }
}
