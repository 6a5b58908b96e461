package dev.podrpc.internal.context;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A call that is made anew for each subscriber. It is made in the context in which its method was
 * called. If there was none, it takes the subscriber's, or else that of the subscribing thread.
 */
public final class LazyCall<T> {
  /** The key of a {@link CallContext} in a subscriber's own context, as Reactor and Mutiny have. */
  public static final String KEY = "podrpc.context";

  private final CallContext made = CallContext.current();
  private final Supplier<T> call;

  public LazyCall(Supplier<T> call) {
    this.call = call;
  }

  /** {@code ofSubscriber} is what the subscriber's context has under {@link #KEY}. */
  public T make(@Nullable Object ofSubscriber) {
    if (!made.equals(CallContext.NONE)) {
      return made.get(call);
    }
    return ofSubscriber instanceof CallContext context ? context.get(call) : call.get();
  }
}
