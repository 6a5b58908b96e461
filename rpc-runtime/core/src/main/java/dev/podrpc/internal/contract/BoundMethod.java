package dev.podrpc.internal.contract;

import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A method of a contract, together with the user's implementation of it. */
public record BoundMethod(MethodDescriptor descriptor, Handler handler) {
  /** Runs the user's code on decoded arguments. */
  public interface Handler {
    CompletionStage<? extends @Nullable Object> invoke(@Nullable Object[] arguments);
  }
}
