package dev.podrpc.internal.server;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.context.Interceptors;
import dev.podrpc.internal.context.RequestLifetime;
import dev.podrpc.internal.context.ThreadLocals;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.ServerExchange;
import dev.podrpc.internal.wire.Request;
import dev.podrpc.internal.wire.RouteTable;
import dev.podrpc.internal.wire.WireException;
import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs the user's interceptors and handler for one request. It decides nothing about the request.
 */
final class HandlerRun {
  private final ServerMethod method;
  private final Request request;
  private final RouteTable.Match<?> match;

  @GuardedBy("this")
  private @Nullable Object @Nullable [] arguments;

  private volatile @Nullable Object input;
  private volatile @Nullable WireException unreadable;
  private volatile CallContext handlerContext = CallContext.NONE;
  private volatile Executor threadLocals = Runnable::run;
  private volatile @Nullable Stream<?> returnedStream;
  private volatile boolean isQuick;

  HandlerRun(ServerMethod method, Request request, RouteTable.Match<?> match) {
    this.method = method;
    this.request = request;
    this.match = match;
  }

  CallContext newContext(Map<String, String> headers, RequestLifetime lifetime) {
    return CallContext.ofRequest(request.publisher(), request.requestId(), headers, lifetime);
  }

  /**
   * Runs the chain on this thread, as far as it goes without waiting. It never throws. {@code
   * beforeHandler} is given the arguments once the interceptors have let the request through.
   * Unless it returns null, its result takes the place of the handler's.
   */
  CompletionStage<?> start(
      Interceptors interceptors,
      CallContext context,
      Scheduler clock,
      Function<@Nullable Object[], @Nullable CompletionStage<?>> beforeHandler) {
    long startedAt = clock.now();
    handlerContext = context;
    return interceptors.run(
        method.descriptor().name().full(),
        () -> Collections.unmodifiableList(Arrays.asList(arguments())),
        context,
        UnaryOperator.identity(),
        last -> {
          handlerContext = last;
          if (method.descriptor().hasStream()) {
            threadLocals = ThreadLocals.capture();
          }
          @Nullable Object[] values = arguments();
          CompletionStage<?> instead = beforeHandler.apply(values);
          if (instead != null) {
            return instead;
          }
          return method
              .handler()
              .invoke(values)
              .whenComplete((value, failure) -> returned(value, failure, clock.now() - startedAt));
        });
  }

  /** Sets what the handler is passed for its stream parameter. */
  void setInput(Object argument) {
    input = argument;
  }

  /** Runs a task of a lazy stream with all that the interceptors gave the handler. */
  void inHandlersContext(Runnable task) {
    threadLocals.execute(() -> handlerContext.run(task));
  }

  /** The stream that the handler returned, which an interceptor may not have passed on. */
  @Nullable Stream<?> returnedStream() {
    return returnedStream;
  }

  /** See {@link ServerExchange#reply}. */
  boolean isQuick() {
    return isQuick;
  }

  /** Whether a failure is that of reading this request's arguments. */
  boolean isBadRequest(Throwable failure) {
    return failure.equals(unreadable);
  }

  private void returned(@Nullable Object value, @Nullable Throwable failure, long nanos) {
    if (method.descriptor().hasStream()) {
      returnedStream = value instanceof Stream<?> stream ? stream : null;
    } else if (failure == null) {
      method.typical().record(nanos);
      isQuick = method.isQuick();
    }
  }

  /** They are decoded when first asked for, so that an interceptor can refuse a request before. */
  private synchronized @Nullable Object[] arguments() {
    if (arguments == null) {
      try {
        arguments = method.codec().readArguments(match, request.data(), method.hostArgument());
        if (input != null) {
          arguments[method.codec().inputIndex()] = input;
        }
      } catch (WireException e) {
        unreadable = e;
        throw e;
      }
    }
    return arguments;
  }
}
