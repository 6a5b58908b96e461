package dev.podrpc;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.amqp.Incoming;
import dev.podrpc.internal.wire.MethodCodec;
import dev.podrpc.internal.wire.Request;
import dev.podrpc.internal.wire.RouteTable;
import dev.podrpc.internal.wire.Text;
import dev.podrpc.internal.wire.WireException;
import io.micrometer.observation.Observation;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** Takes one request from its bytes to its handler. Every path through it ends in a reply. */
final class Job implements Runnable {
  private record Routed(Request request, RouteTable.Match<?> match, Routes.Bound bound) {}

  private final Incoming incoming;
  private final Routes routes;
  private final Parts parts;
  private final Responder responder;
  private @Nullable Routed routed;

  Job(Incoming incoming, Routes routes, Parts parts) {
    this.incoming = incoming;
    this.routes = routes;
    this.parts = parts;
    this.responder = new Responder(incoming, routes.queue(), parts);
  }

  /** Returns true if a handler is needed, and answers the request if not. It never blocks. */
  boolean route() {
    try {
      Request request = parts.envelopes.readRequest(incoming.body());
      RouteTable.Match<Routes.Destination> match = routes.match(request, incoming.valueMask());
      if (match == null) {
        responder.refuse(
            Refusal.ROUTE_NOT_FOUND,
            "no route for "
                + Text.oneLine(request.verb() + " " + request.uri().split("\\?", 2)[0]));
      } else if (match.value() instanceof Routes.Own own) {
        responder.send(own.reply().get());
      } else if (match.value() instanceof Routes.Bound bound) {
        if (incoming.redelivered() && !bound.endpoint().signature().idempotent()) {
          responder.refuse(
              Refusal.OUTCOME_UNKNOWN,
              bound.endpoint().name().full()
                  + " may have run on a pod that was lost, so it is not run again");
        } else {
          routed = new Routed(request, match, bound);
        }
      }
    } catch (WireException e) {
      responder.refuse(Refusal.BAD_REQUEST, e.getMessage());
    } catch (RuntimeException | Error e) {
      responder.fail(e);
    }
    return routed != null;
  }

  @Override
  public void run() {
    if (isPointless()) {
      drop();
    } else if (routed != null || route()) {
      Routed ready = requireNonNull(routed);
      String id = ready.request().requestId();
      try {
        Observation observation =
            responder.handling(ready.bound().endpoint().name(), ready.request());
        new CallContext(id.isEmpty() ? CallContext.freshId() : id, incoming.deadline())
            .run(() -> observation.scoped(() -> invoke(ready)));
      } catch (RuntimeException | Error e) {
        responder.fail(e);
      }
    }
  }

  /** Whether nobody can be told the result. A delayed request has no reply to lose, so it runs. */
  boolean isPointless() {
    return incoming.isExpired() || (incoming.wantsReply() && incoming.isOrphaned());
  }

  void drop() {
    responder.refuse(Refusal.REQUEST_EXPIRED, "the request's time ran out before it was started");
  }

  void turnAway() {
    responder.refuse(Refusal.OVERLOADED, "the pod has no room for the request, which did not run");
  }

  private void invoke(Routed ready) {
    MethodCodec codec = ready.bound().endpoint().codec();
    @Nullable Object[] arguments;
    try {
      arguments =
          codec.readArguments(ready.match(), ready.request().data(), ready.bound().hostArgument());
    } catch (WireException e) {
      responder.refuse(Refusal.BAD_REQUEST, e.getMessage());
      return;
    }
    try {
      answerWhenDone(ready.bound().method().invoke(arguments).toCompletableFuture(), codec);
    } catch (Throwable thrown) { // Lombok and Kotlin throw checked exceptions undeclared.
      responder.fail(thrown);
    }
  }

  @SuppressWarnings("FutureReturnValueIgnored")
  private void answerWhenDone(
      CompletableFuture<? extends @Nullable Object> result, MethodCodec codec) {
    // A future that never completes would hold its place in the prefetch for ever.
    Future<?> timer =
        result.isDone() || incoming.deadline().isEmpty()
            ? null
            : parts.ticker.at(
                incoming.deadline().getAsLong(), () -> parts.callbacks.execute(responder::giveUp));
    result.whenComplete(
        (value, failure) -> {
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
