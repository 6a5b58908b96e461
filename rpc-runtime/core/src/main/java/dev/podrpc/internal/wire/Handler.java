package dev.podrpc.internal.wire;

import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** A method of a contract, with the user's implementation of it. */
public record Handler(Signature signature, Method method) {
  /** Runs the user's code on decoded arguments. */
  public interface Method {
    CompletionStage<? extends @Nullable Object> invoke(@Nullable Object[] arguments);
  }
}
