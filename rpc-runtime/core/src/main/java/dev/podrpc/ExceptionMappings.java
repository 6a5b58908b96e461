package dev.podrpc;

import dev.podrpc.internal.server.ErrorMapper;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns what handlers throw into error replies, by the user's {@code mapException} rules. */
record ExceptionMappings(Map<Class<?>, Function<Throwable, @Nullable RpcStatusException>> byClass)
    implements ErrorMapper {
  /**
   * An exception that names a target came from a call that the handler made, so it is not the
   * handler's own answer.
   */
  @Override
  public @Nullable Mapped map(Throwable failure) {
    RpcStatusException status =
        failure instanceof RpcStatusException own && own.target().isEmpty() ? own : byRule(failure);
    return status == null
        ? null
        : new Mapped(status.statusCode(), status.body(), isFromACall(failure));
  }

  private static boolean isFromACall(Throwable failure) {
    // Causes can form a circle.
    return Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
        .limit(20)
        .anyMatch(cause -> cause instanceof RpcException call && !call.target().isEmpty());
  }

  private @Nullable RpcStatusException byRule(Throwable failure) {
    for (Class<?> type = failure.getClass(); type != null; type = type.getSuperclass()) {
      Function<Throwable, @Nullable RpcStatusException> rule = byClass.get(type);
      if (rule != null) {
        try {
          return rule.apply(failure);
        } catch (Throwable thrown) {
          if (!thrown.equals(failure)) {
            failure.addSuppressed(thrown); // Both are then logged.
          }
          return thrown instanceof RpcStatusException own && own.target().isEmpty() ? own : null;
        }
      }
    }
    return null;
  }
}
