package dev.podrpc.internal.context;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.thread.Futures;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The user's interceptors for one side. The first is the outermost. */
public record Interceptors(List<Interceptor> list) {
  /** One interceptor. It may throw. */
  public interface Interceptor {
    @Nullable CompletionStage<?> intercept(Step step);
  }

  /** What the last interceptor proceeds to. It may throw. */
  public interface Next {
    CompletionStage<?> invoke(CallContext context);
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
   * future.
   */
  public CompletableFuture<@Nullable Object> run(
      String method, Supplier<List<@Nullable Object>> arguments, CallContext context, Next last) {
    return run(0, method, arguments, context, last);
  }

  private CompletableFuture<@Nullable Object> run(
      int index,
      String method,
      Supplier<List<@Nullable Object>> arguments,
      CallContext context,
      Next last) {
    CompletableFuture<@Nullable Object> result = new CompletableFuture<>();
    context.run(
        () -> {
          try {
            CompletionStage<?> stage =
                index == list.size()
                    ? last.invoke(context)
                    : list.get(index)
                        .intercept(
                            new Step(
                                method,
                                arguments,
                                context,
                                changed -> run(index + 1, method, arguments, changed, last)));
            Futures.forward(
                requireNonNull(
                    stage, "an interceptor or a handler returned null in place of a future"),
                result);
          } catch (Throwable thrown) { // Kotlin and Lombok throw checked exceptions undeclared.
            result.completeExceptionally(thrown);
          }
        });
    return result;
  }
}
