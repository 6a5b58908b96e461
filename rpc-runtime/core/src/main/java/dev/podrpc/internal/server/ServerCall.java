package dev.podrpc.internal.server;

import dev.podrpc.internal.amqp.consume.InboundRequest;
import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.context.RequestLifetime;
import dev.podrpc.internal.wire.ErrorReason;
import dev.podrpc.internal.wire.Request;
import dev.podrpc.internal.wire.RouteTable;
import dev.podrpc.internal.wire.WireException;
import io.micrometer.observation.Observation;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** One request for a method. It runs the handler, and sends what the handler returns or throws. */
final class ServerCall {
  private final InboundRequest inbound;
  private final Request request;
  private final RouteTable.Match<?> match;
  private final ServerMethod method;
  private final Responder responder;

  ServerCall(
      InboundRequest inbound,
      Request request,
      RouteTable.Match<?> match,
      ServerMethod method,
      Responder responder) {
    this.inbound = inbound;
    this.request = request;
    this.match = match;
    this.method = method;
    this.responder = responder;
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

  /** Runs the handler on this thread. If the handler returns a future, the reply follows later. */
  void run() {
    long startedAt = System.nanoTime();
    RequestLifetime lifetime = new RequestLifetime(inbound.deadline());
    try {
      method.queued().accept(startedAt - inbound.sentAt());
      Observation observation = responder.startHandler(method.descriptor().name());
      CallContext.ofRequest(request.requestId(), lifetime)
          .run(() -> observation.scoped(() -> invoke(lifetime, startedAt)));
    } catch (Throwable thrown) { // Kotlin and Lombok throw checked exceptions undeclared.
      lifetime.answered();
      responder.fail(thrown);
    }
  }

  private void invoke(RequestLifetime lifetime, long startedAt) {
    @Nullable Object[] arguments;
    try {
      arguments = method.codec().readArguments(match, request.data(), method.hostArgument());
    } catch (WireException e) {
      responder.refuse(ErrorReason.BAD_REQUEST, e.getMessage());
      return;
    }
    CompletableFuture<? extends @Nullable Object> result;
    try {
      result = method.handler().invoke(arguments).toCompletableFuture();
    } catch (Throwable thrown) { // Caught here, so that it is logged with the request's id.
      result = CompletableFuture.failedFuture(thrown);
    }
    Future<?> unused =
        result.whenComplete(
            (value, failure) -> {
              lifetime.answered();
              if (failure == null) {
                method.typical().record(System.nanoTime() - startedAt);
                responder.succeed(method.codec().resultData(value));
              } else {
                responder.fail(failure);
              }
            });
  }
}
