package dev.podrpc.internal.server;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.amqp.consume.InboundRequest;
import dev.podrpc.internal.context.CallContext;
import dev.podrpc.internal.context.RequestLifetime;
import dev.podrpc.internal.contract.MethodCodec;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.wire.Envelopes;
import dev.podrpc.internal.wire.ErrorReason;
import dev.podrpc.internal.wire.Request;
import dev.podrpc.internal.wire.RouteTable;
import dev.podrpc.internal.wire.Text;
import dev.podrpc.internal.wire.WireException;
import io.micrometer.observation.Observation;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Takes one request from its bytes to its handler. Every path through it finishes the request. */
final class ServerCall implements Runnable {
  private record Routed(Request request, RouteTable.Match<?> match, ServerMethod method) {}

  private final InboundRequest inbound;
  private final Router router;
  private final Envelopes envelopes;
  private final Responder responder;
  private final Scheduler scheduler;
  private @Nullable Routed routed;

  ServerCall(
      InboundRequest inbound,
      Router router,
      Envelopes envelopes,
      Responder responder,
      Scheduler scheduler) {
    this.inbound = inbound;
    this.router = router;
    this.envelopes = envelopes;
    this.responder = responder;
    this.scheduler = scheduler;
  }

  /** Returns true if the request needs a handler, and answers it if not. It never blocks. */
  boolean route() {
    try {
      Request request = envelopes.readRequest(inbound.body());
      RouteTable.Match<Router.Destination> match = router.match(request, inbound.valueMask());
      if (match == null) {
        responder.refuse(
            ErrorReason.ROUTE_NOT_FOUND,
            "no route for "
                + Text.oneLine(request.verb() + " " + request.uri().split("\\?", 2)[0]));
      } else if (match.value() instanceof Router.BuiltIn builtIn) {
        responder.send(builtIn.reply().get());
      } else if (match.value() instanceof ServerMethod method) {
        if (inbound.redelivered() && !method.descriptor().idempotent()) {
          responder.refuse(
              ErrorReason.OUTCOME_UNKNOWN,
              method.descriptor().name().full()
                  + " may have run on a pod that was lost, so it is not run again");
        } else {
          routed = new Routed(request, match, method);
        }
      }
    } catch (WireException e) {
      responder.refuse(ErrorReason.BAD_REQUEST, e.getMessage());
    } catch (Throwable thrown) {
      responder.fail(thrown);
    }
    return routed != null;
  }

  /** Runs the handler. */
  @Override
  public void run() {
    if (isUnwanted()) {
      drop();
    } else if (routed != null || route()) {
      Routed ready = requireNonNull(routed);
      RequestLifetime lifetime = new RequestLifetime(inbound.deadline());
      try {
        Observation observation =
            responder.startHandler(ready.method().descriptor().name(), ready.request());
        CallContext.ofRequest(ready.request().requestId(), lifetime)
            .run(() -> observation.scoped(() -> invoke(ready, lifetime)));
      } catch (Throwable thrown) { // Kotlin and Lombok throw checked exceptions undeclared.
        lifetime.answered();
        responder.fail(thrown);
      }
    }
  }

  /** Whether the result could not reach the caller. A delayed request has no caller, so it runs. */
  boolean isUnwanted() {
    return inbound.isExpired() || (inbound.wantsReply() && inbound.isOrphaned());
  }

  void drop() {
    responder.refuse(
        ErrorReason.REQUEST_EXPIRED, "the request's time ran out before it was started");
  }

  void refuseForLackOfRoom() {
    responder.refuse(
        ErrorReason.OVERLOADED, "the pod has no room for the request, which did not run");
  }

  private void invoke(Routed ready, RequestLifetime lifetime) {
    ServerMethod method = ready.method();
    @Nullable Object[] arguments;
    try {
      arguments =
          method
              .codec()
              .readArguments(ready.match(), ready.request().data(), method.hostArgument());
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
    answerWhenDone(result, method.codec(), lifetime);
  }

  private void answerWhenDone(
      CompletableFuture<? extends @Nullable Object> result,
      MethodCodec codec,
      RequestLifetime lifetime) {
    // A future that never completes would otherwise use up a place in the prefetch for ever.
    Future<?> timer =
        result.isDone() || inbound.deadline().isEmpty()
            ? null
            : scheduler.at(
                inbound.deadline().getAsLong(), () -> scheduler.inBackground(responder::giveUp));
    Future<?> unused =
        result.whenComplete(
            (value, failure) -> {
              lifetime.answered();
              if (timer != null) {
                timer.cancel(false);
              }
              if (failure == null) {
                responder.succeed(codec.resultData(value));
              } else {
                responder.fail(failure);
              }
            });
  }
}
