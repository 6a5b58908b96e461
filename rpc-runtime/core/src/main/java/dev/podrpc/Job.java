package dev.podrpc;

import static java.util.Objects.requireNonNull;

import dev.podrpc.internal.amqp.Incoming;
import dev.podrpc.internal.wire.ErrorBody;
import dev.podrpc.internal.wire.MethodCodec;
import dev.podrpc.internal.wire.Request;
import dev.podrpc.internal.wire.RouteTable;
import dev.podrpc.internal.wire.Text;
import dev.podrpc.internal.wire.WireException;
import io.micrometer.observation.Observation;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One request at a server, from its bytes to its reply. Every path through it finishes it. */
final class Job implements Runnable {
  private static final Logger log = LoggerFactory.getLogger(Job.class);

  private record Routed(Request request, RouteTable.Match<?> match, Routes.Bound bound) {}

  private final Incoming incoming;
  private final Routes routes;
  private final Parts parts;
  private final AtomicBoolean finished = new AtomicBoolean();
  private @Nullable Routed routed;
  private Observation observation = Observation.NOOP;

  Job(Incoming incoming, Routes routes, Parts parts) {
    this.incoming = incoming;
    this.routes = routes;
    this.parts = parts;
  }

  /** Returns true if a handler is needed, and answers the request if not. No user's code runs. */
  boolean route() {
    try {
      Request request = parts.envelopes.readRequest(incoming.body());
      RouteTable.Match<Routes.Destination> match = routes.match(request, incoming.valueMask());
      if (match == null) {
        refuse(
            Refusal.ROUTE_NOT_FOUND,
            "no route for "
                + Text.oneLine(request.verb() + " " + request.uri().split("\\?", 2)[0]));
      } else if (match.value() instanceof Routes.Own own) {
        finish(200, own.reply().get(), null);
      } else if (match.value() instanceof Routes.Bound bound) {
        if (incoming.redelivered() && !bound.endpoint().signature().idempotent()) {
          refuse(
              Refusal.OUTCOME_UNKNOWN,
              bound.endpoint().name().full()
                  + " may have run on a pod that was lost, so it is not run again");
        } else {
          routed = new Routed(request, match, bound);
        }
      }
    } catch (WireException e) {
      refuse(Refusal.BAD_REQUEST, e.getMessage());
    } catch (RuntimeException | Error e) {
      fail(e);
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
        observation = parts.telemetry.startHandling(ready.bound().endpoint().name(), incoming);
        new CallContext(id.isEmpty() ? CallContext.freshId() : id, incoming.deadline())
            .run(() -> observation.scoped(() -> invoke(ready)));
      } catch (RuntimeException | Error e) {
        fail(e);
      }
    }
  }

  /** Whether nobody can be told the result. A delayed request has no reply to lose, so it runs. */
  boolean isPointless() {
    return incoming.isExpired() || (incoming.wantsReply() && incoming.isOrphaned());
  }

  void drop() {
    refuse(Refusal.REQUEST_EXPIRED, "the request's time ran out before it was started");
  }

  void refuse(Refusal refusal, String message) {
    parts.telemetry.refused(refusal);
    if (!incoming.wantsReply()) {
      log.warn(
          "Dropped a request on {} that has no reply address: {}",
          routes.queue(),
          Text.oneLine(message));
    }
    sendError(refusal.statusCode, ErrorBody.of(refusal.statusCode, refusal.name(), message), null);
  }

  private void invoke(Routed ready) {
    MethodCodec codec = ready.bound().endpoint().codec();
    @Nullable Object[] arguments;
    try {
      arguments =
          codec.readArguments(ready.match(), ready.request().data(), ready.bound().hostArgument());
    } catch (WireException e) {
      refuse(Refusal.BAD_REQUEST, e.getMessage());
      return;
    }
    try {
      ready
          .bound()
          .method()
          .invoke(arguments)
          .whenComplete((result, failure) -> answer(codec, result, failure));
    } catch (Throwable thrown) { // Lombok and Kotlin throw checked exceptions undeclared.
      fail(thrown);
    }
  }

  private void answer(MethodCodec codec, @Nullable Object result, @Nullable Throwable failure) {
    if (failure != null) {
      fail(
          failure instanceof CompletionException && failure.getCause() != null
              ? failure.getCause()
              : failure);
      return;
    }
    try {
      finish(
          200,
          incoming.wantsReply() ? parts.envelopes.reply(200, codec.resultData(result)) : null,
          null);
    } catch (IllegalArgumentException e) {
      log.error("{} ran, but its result cannot be sent", describe(), e);
      String why =
          e.getCause() instanceof tools.jackson.databind.DatabindException
              ? "it is not JSON; the pod's log has the cause"
              : e.getMessage();
      refuse(Refusal.REPLY_NOT_SENDABLE, "the method ran, but its result cannot be sent: " + why);
    } catch (RuntimeException | Error e) {
      fail(e);
    }
  }

  private void fail(Throwable failure) {
    // One that names a target is a nested call's error, which is not this handler's to give.
    if (failure instanceof RpcStatusException status && status.target().isEmpty()) {
      if (!incoming.wantsReply()) {
        log.warn(
            "{} failed, and has no reply address: {}",
            describe(),
            Text.oneLine(status.getMessage()));
      }
      sendError(status.statusCode(), status.body(), null);
    } else {
      log.error("{} failed", describe(), failure);
      sendError(
          500,
          ErrorBody.of(500, Refusal.INTERNAL.name(), "the service failed; its log has the cause"),
          failure);
    }
  }

  private void sendError(int statusCode, ErrorBody error, @Nullable Throwable cause) {
    byte[] reply;
    try {
      reply = parts.envelopes.error(statusCode, error.sentBy(parts.settings.serviceName));
    } catch (IllegalArgumentException e) {
      log.error("The error of {} is sent without its message and details", describe(), e);
      reply =
          parts.envelopes.error(
              statusCode, ErrorBody.of(statusCode, Text.oneLine(error.reason()), ""));
    }
    finish(statusCode, reply, cause);
  }

  /** The observation ends first, so that a caller that has its reply can see it counted. */
  private void finish(int statusCode, byte @Nullable [] reply, @Nullable Throwable cause) {
    if (finished.compareAndSet(false, true)) {
      try {
        Telemetry.stop(observation, Telemetry.outcomeOf(statusCode), cause);
      } finally {
        incoming.finish(reply);
      }
    }
  }

  private String describe() {
    Routed ready = routed;
    return ready == null
        ? "A request on " + routes.queue()
        : ready.bound().endpoint().name().full()
            + " from "
            + Text.quote(ready.request().publisher())
            + " (request "
            + Text.quote(ready.request().requestId())
            + ")";
  }
}
