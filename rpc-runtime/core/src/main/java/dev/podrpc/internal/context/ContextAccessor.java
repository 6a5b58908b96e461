package dev.podrpc.internal.context;

import io.micrometer.context.ThreadLocalAccessor;
import org.jspecify.annotations.Nullable;

/**
 * Lets Micrometer's context-propagation, and so Reactor and Spring, carry a context to other
 * threads. That library finds it as a service.
 */
public final class ContextAccessor implements ThreadLocalAccessor<CallContext> {
  public ContextAccessor() {}

  @Override
  public Object key() {
    return LazyCall.KEY;
  }

  @Override
  public @Nullable CallContext getValue() {
    return CallContext.current().equals(CallContext.NONE) ? null : CallContext.current();
  }

  @Override
  public void setValue(CallContext context) {
    context.install();
  }

  @Override
  public void setValue() {
    CallContext.NONE.install();
  }
}
