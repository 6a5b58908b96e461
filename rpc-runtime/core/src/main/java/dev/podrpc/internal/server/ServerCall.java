package dev.podrpc.internal.server;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.amqp.WireHeaders;
import dev.podrpc.internal.amqp.consume.CallId;
import dev.podrpc.internal.amqp.consume.InboundRequest;
import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.context.Interceptors;
import dev.podrpc.internal.context.RequestLifetime;
import dev.podrpc.internal.wire.ErrorReason;
import dev.podrpc.internal.wire.Request;
import dev.podrpc.internal.wire.RouteTable;
import dev.podrpc.internal.wire.WireException;
import io.micrometer.observation.Observation;
import java.util.Arrays;
import java.util.Collections;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Flow;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One request for a method. It runs the interceptors and the handler, and sends what they return or
 * throw.
 */
final class ServerCall {
  /**
   * What the calls of one server share. {@code actionThreads} run the actions of {@code onCancel}.
   */
  record Setup(Interceptors interceptors, Executor actionThreads, ServerStream.Setup streams) {}

  /** A whole pack of such calls takes a pod too little time to unbalance a fleet. */
  private static final long QUICK_NANOS = TimeUnit.MILLISECONDS.toNanos(2);

  private final InboundRequest inbound;
  private final Request request;
  private final RouteTable.Match<?> match;
  private final ServerMethod method;
  private final Responder responder;
  private final Setup setup;
  private final RequestLifetime lifetime;
  private final @Nullable CallId id;
  private volatile Runnable whenCancelled = () -> {};
  private volatile Runnable whenStreaming = () -> {};
  private volatile @Nullable ServerStream stream;
  private volatile @Nullable Object returned;
  private final CompletableFuture<Boolean> idle = new CompletableFuture<>();
  private @Nullable Object @Nullable [] arguments;
  private volatile CallContext handlerContext = CallContext.NONE;
  private volatile @Nullable WireException unreadable;

  ServerCall(
      InboundRequest inbound,
      Request request,
      RouteTable.Match<?> match,
      ServerMethod method,
      Responder responder,
      Setup setup) {
    this.inbound = inbound;
    this.request = request;
    this.match = match;
    this.method = method;
    this.responder = responder;
    this.setup = setup;
    lifetime = new RequestLifetime(inbound.deadline(), setup.actionThreads());
    id = inbound.callId();
  }

  InboundRequest inbound() {
    return inbound;
  }

  ServerMethod method() {
    return method;
  }

  Responder responder() {
    return responder;
  }

  RequestLifetime lifetime() {
    return lifetime;
  }

  /**
   * Completes when none of the user's code works for this call any more, which can be long after
   * the call has ended.
   */
  CompletableFuture<Boolean> idle() {
    return idle;
  }

  @Nullable CallId id() {
    return id;
  }

  /** Sets what to run when the caller has cancelled. */
  void whenCancelled(Runnable action) {
    whenCancelled = action;
  }

  /** Sets what to run when the handler has returned a stream, which then goes on without it. */
  void whenStreaming(Runnable action) {
    whenStreaming = action;
  }

  @Nullable ServerStream stream() {
    return stream;
  }

  /**
   * Says why the request's stream cannot be sent, or returns null if it can be or the method has
   * none.
   */
  @Nullable String whyNoStream() {
    if (!method.descriptor().streams()) {
      return null;
    }
    if (id == null || inbound.number(WireHeaders.STREAM_ITEMS) < 0) {
      return method.descriptor().name().full()
          + " returns a stream, which this caller cannot read: that takes podrpc 0.2 and the current contract";
    }
    return setup.streams().controlQueue().get() == null
        ? "the pod cannot send streams, because the broker has refused its control queue"
        : null;
  }

  /** Acts on the caller's cancellation. */
  void cancel() {
    responder.cancelled(method.descriptor().name());
    lifetime.cancel();
    whenCancelled.run();
  }

  /** Runs the handler on this thread. If the handler returns a future, the reply follows later. */
  void run() {
    long startedAt = System.nanoTime();
    try {
      method.queued().accept(startedAt - inbound.sentAt());
      Observation observation = responder.startHandler(method.descriptor().name());
      CallContext context =
          CallContext.ofRequest(
              request.publisher(), request.requestId(), inbound.userHeaders(), lifetime);
      context.run(() -> observation.scoped(() -> invoke(context, observation, startedAt)));
    } catch (Throwable thrown) { // Kotlin and Lombok throw checked exceptions undeclared.
      lifetime.answered();
      idle.complete(true);
      responder.fail(thrown);
    }
  }

  private void invoke(CallContext context, Observation observation, long startedAt) {
    handlerContext = context;
    CompletionStage<?> result =
        setup
            .interceptors()
            .run(
                method.descriptor().name().full(),
                () -> Collections.unmodifiableList(Arrays.asList(arguments())),
                context,
                last -> {
                  handlerContext = last;
                  return handle(startedAt);
                });
    result.whenComplete(
        (value, failure) -> {
          if (failure == null
              && method.descriptor().streams()
              && (value instanceof Stream<?> || value instanceof Flow.Publisher<?>)) {
            openStream(
                requireNonNull(value), task -> handlerContext.run(() -> observation.scoped(task)));
            return;
          }
          lifetime.answered();
          idle.complete(true);
          if (returned
              instanceof Stream<?> unsent) { // An interceptor has failed after the handler.
            setup.actionThreads().execute(unsent::close);
          }
          if (failure == null && method.descriptor().streams()) {
            responder.fail(
                new IllegalStateException(
                    "the handler returned "
                        + (value == null ? null : value.getClass())
                        + " in place of a stream"));
          } else if (failure == null) {
            responder.succeed(() -> method.codec().resultData(value));
          } else if (failure instanceof WireException wrong && wrong.equals(unreadable)) {
            responder.refuse(ErrorReason.BAD_REQUEST, wrong.getMessage());
          } else {
            responder.fail(failure);
          }
        });
  }

  private void openStream(Object source, Executor inContext) {
    ServerStream opened = new ServerStream(this, setup.streams(), source, inContext);
    stream = opened;
    if (opened.start()) {
      whenStreaming.run();
    }
  }

  private CompletionStage<?> handle(long startedAt) {
    return method
        .handler()
        .invoke(arguments())
        .whenComplete(
            (value, failure) -> {
              if (method.descriptor().streams()) {
                returned = value;
              } else if (failure == null) {
                method.typical().record(System.nanoTime() - startedAt);
                if (method.typical().nanos() < QUICK_NANOS && method.maxConcurrency() == 0) {
                  inbound.markQuick();
                }
              }
            });
  }

  /**
   * Decodes the arguments when they are first asked for, so that an interceptor can refuse a
   * request before that.
   */
  private synchronized @Nullable Object[] arguments() {
    if (arguments == null) {
      try {
        arguments = method.codec().readArguments(match, request.data(), method.hostArgument());
      } catch (WireException e) {
        unreadable = e;
        throw e;
      }
    }
    return arguments;
  }
}
