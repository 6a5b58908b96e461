package dev.podrpc;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podrpc.internal.amqp.Incoming;
import dev.podrpc.internal.wire.Data;
import dev.podrpc.internal.wire.ErrorBody;
import dev.podrpc.internal.wire.Request;
import dev.podrpc.internal.wire.Text;
import io.micrometer.observation.Observation;
import java.util.concurrent.CompletionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.DatabindException;

/** Turns the end of one request into its reply. Only the first end counts, and it always sends. */
final class Responder {
  private static final Logger log = LoggerFactory.getLogger(Responder.class);
  private static final byte[] BARE_500 = "{\"status_code\":500,\"data_type\":\"\"}".getBytes(UTF_8);

  private final Incoming incoming;
  private final Parts parts;
  private final AtomicBoolean finished = new AtomicBoolean();
  private Supplier<String> subject;
  private Observation observation = Observation.NOOP;

  Responder(Incoming incoming, String queue, Parts parts) {
    this.incoming = incoming;
    this.parts = parts;
    this.subject = () -> "A request on " + queue;
  }

  /** Starts the observation of a method's run, which the reply ends. */
  Observation handling(Call.Name method, Request request) {
    subject =
        () ->
            method.full()
                + " from "
                + Text.quote(request.publisher())
                + " (request "
                + Text.quote(request.requestId())
                + ")";
    observation = parts.telemetry.startHandling(method, incoming);
    return observation;
  }

  void send(byte[] reply) {
    finish(200, reply, null);
  }

  void succeed(@Nullable Data result) {
    try {
      finish(200, incoming.wantsReply() ? parts.envelopes.reply(200, result) : null, null);
    } catch (IllegalArgumentException e) {
      log.error("{} ran, but its result cannot be sent", subject.get(), e);
      String why =
          e.getCause() instanceof DatabindException
              ? "it is not JSON; the pod's log has the cause"
              : e.getMessage();
      refuse(Refusal.REPLY_NOT_SENDABLE, "the method ran, but its result cannot be sent: " + why);
    } catch (RuntimeException | Error e) {
      fail(e);
    }
  }

  void refuse(Refusal refusal, String message) {
    parts.telemetry.refused(refusal);
    sendError(refusal.statusCode, ErrorBody.of(refusal.statusCode, refusal.name(), message), null);
  }

  void fail(Throwable thrown) {
    Throwable failure =
        thrown instanceof CompletionException && thrown.getCause() != null
            ? thrown.getCause()
            : thrown;
    // One that names a target is a nested call's error, which is not this handler's to give.
    if (failure instanceof RpcStatusException status && status.target().isEmpty()) {
      sendError(status.statusCode(), status.body(), null);
    } else {
      log.error("{} failed", subject.get(), failure);
      sendError(
          500,
          ErrorBody.of(500, Refusal.INTERNAL.name(), "the service failed; its log has the cause"),
          failure);
    }
  }

  /** Ends a request whose caller has timed out, and so needs no reply. */
  void giveUp() {
    finish(504, null, null);
  }

  private void sendError(int statusCode, ErrorBody error, @Nullable Throwable cause) {
    byte[] reply = BARE_500;
    try {
      if (!incoming.wantsReply()) {
        log.warn(
            "{} has no reply address, and ended in {}",
            subject.get(),
            Text.oneLine(statusCode + " " + error.reason() + ": " + error.message()));
      }
      reply = parts.envelopes.error(statusCode, error.sentBy(parts.settings.serviceName));
    } catch (IllegalArgumentException e) {
      log.error("{}: its error is sent without its message and details", subject.get(), e);
      reply =
          parts.envelopes.error(
              statusCode, ErrorBody.of(statusCode, Text.oneLine(error.reason()), ""));
    } finally {
      finish(statusCode, reply, cause);
    }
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
}
