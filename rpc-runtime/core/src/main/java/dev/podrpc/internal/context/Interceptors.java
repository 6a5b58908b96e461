package dev.podrpc.internal.context;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.thread.Futures;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The user's interceptors for one side. The first is the outermost. */
public record Interceptors(List<Interceptor> list) {
  /** One interceptor. It may throw. */
  public interface Interceptor {
    @Nullable CompletionStage<?> intercept(Step step);
  }

  /** What the last interceptor proceeds to. It may throw. */
  public interface Next {
    @Nullable CompletionStage<?> invoke(CallContext context);
  }

  /** A call as one interceptor sees it. {@code next} never throws. */
  public record Step(
      String method,
      Supplier<List<@Nullable Object>> arguments,
      CallContext context,
      Function<CallContext, CompletableFuture<@Nullable Object>> next) {}

  public boolean isEmpty() {
    return list.isEmpty();
  }

  /**
   * Runs the chain on this thread, as far as it goes without waiting. Whatever it throws fails the
   * future. What each interceptor chains to its {@code proceed} runs in that interceptor's own
   * context.
   *
   * @param accept is given each context that an interceptor proceeds with, and returns the one to
   *     use
   */
  public CompletableFuture<@Nullable Object> run(
      String method,
      Supplier<List<@Nullable Object>> arguments,
      CallContext context,
      UnaryOperator<CallContext> accept,
      Next last) {
    return new Chain(list, method, arguments, accept, last).run(0, context, context);
  }

  private record Chain(
      List<Interceptor> list,
      String method,
      Supplier<List<@Nullable Object>> arguments,
      UnaryOperator<CallContext> accept,
      Next last) {
    /** The result is completed in {@code outer}, the context of the code that waits for it. */
    CompletableFuture<@Nullable Object> run(int index, CallContext outer, CallContext context) {
      CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
      try {
        CompletionStage<?> stage =
            context.get(
                () ->
                    index == list.size()
                        ? last.invoke(context)
                        : list.get(index)
                            .intercept(
                                new Step(
                                    method,
                                    arguments,
                                    context,
                                    changed -> run(index + 1, context, accept.apply(changed)))));
        requireNonNull(stage, "an interceptor or a handler returned null in place of a future")
            .whenComplete(
                (value, failure) -> outer.run(() -> Futures.complete(result, value, failure)));
      } catch (Throwable thrown) { // Kotlin and Lombok throw checked exceptions undeclared.
        result.completeExceptionally(thrown);
      }
      return result;
    }
  }
}
