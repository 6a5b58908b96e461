package dev.podrpc.internal.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.podrpc.internal.amqp.consume.InboundRequest;
import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.telemetry.Telemetry;
import dev.podrpc.internal.thread.Futures;
import dev.podrpc.internal.wire.Data;
import dev.podrpc.internal.wire.Envelopes;
import dev.podrpc.internal.wire.ErrorBody;
import dev.podrpc.internal.wire.ErrorReason;
import dev.podrpc.internal.wire.Request;
import dev.podrpc.internal.wire.Text;
import io.micrometer.observation.Observation;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.DatabindException;

/**
 * Sends the reply to one request. A request can end in several ways at once, and the first wins.
 */
final class Responder {
  private static final Logger log = LoggerFactory.getLogger(Responder.class);
  private static final String NOT_SENDABLE = "the method ran, but its result cannot be sent: ";
  private static final byte[] BARE_500 = "{\"status_code\":500,\"data_type\":\"\"}".getBytes(UTF_8);

  /** What the responders of one runtime share. */
  record Factory(
      String serviceName, Envelopes envelopes, ErrorMapper errors, ServerMetrics metrics) {
    Responder create(InboundRequest inbound, String queue) {
      return new Responder(this, inbound, queue);
    }

    byte[] replyRefused(String queue, String cause) {
      log.error("A reply from {} is replaced by an error, because {}", queue, cause);
      ErrorReason reason = ErrorReason.REPLY_NOT_SENDABLE;
      metrics.refused(reason);
      return envelopes.error(
          reason.statusCode(), reason.body(NOT_SENDABLE + cause).sentBy(serviceName));
    }
  }

  private final Factory shared;
  private final InboundRequest inbound;
  private final AtomicBoolean finished = new AtomicBoolean();
  private volatile Supplier<String> subject;
  private volatile Observation observation = Observation.NOOP;
  private volatile Runnable whenFinished = () -> {};
  private volatile boolean abandoned;
  private volatile boolean cancelled;
  private @Nullable Consumer<byte @Nullable []> stream; // Guarded by "this".

  private Responder(Factory shared, InboundRequest inbound, String queue) {
    this.shared = shared;
    this.inbound = inbound;
    this.subject = () -> "A request on " + queue;
  }

  /** Says how the request is to be named in the log. */
  void identify(MethodName method, Request request) {
    subject =
        () ->
            "%s from %s (request %s)"
                .formatted(
                    method.full(),
                    Text.quote(request.publisher()),
                    Text.quote(request.requestId()));
  }

  /** Sets what to run once the request has ended. */
  void whenFinished(Runnable action) {
    whenFinished = action;
  }

  /** Starts to observe a handler. The reply ends the observation. */
  Observation startHandler(MethodName method) {
    observation = shared.metrics().startHandler(method, inbound);
    return observation;
  }

  /** Records that the caller has cancelled. No reply is sent after that. */
  void cancelled(MethodName method) {
    cancelled = true;
    shared.metrics().cancelled(method);
  }

  boolean isCancelled() {
    return cancelled;
  }

  /**
   * Acknowledges the request, and gives its reply to a stream from now on. Returns false if the
   * request has ended.
   */
  synchronized boolean redirect(Consumer<byte @Nullable []> toStream) {
    if (finished.get()) {
      return false;
    }
    stream = toStream;
    inbound.finish(null);
    return true;
  }

  /** Sends a reply that is already encoded. */
  void send(byte[] reply) {
    finish(200, reply, null);
  }

  /** Sends a handler's result. */
  void succeed(Supplier<@Nullable Data> result) {
    encode(
        () -> {
          byte[] reply =
              inbound.wantsReply() && !cancelled
                  ? shared.envelopes().reply(200, result.get())
                  : null;
          if (!finish(200, reply, null) && abandoned && reply != null) {
            inbound.reply(
                () -> List.of(reply)); // It tells the caller that its timeout was too short.
          }
        });
  }

  /** Runs something that encodes a handler's value, and sends an error if it throws. */
  void encode(Runnable encoding) {
    try {
      encoding.run();
    } catch (IllegalArgumentException e) {
      log.error("{} ran, but its result cannot be sent", subject.get(), e);
      String why =
          e.getCause() instanceof DatabindException
              ? "it is not JSON; the pod's log has the cause"
              : e.getMessage();
      refuse(ErrorReason.REPLY_NOT_SENDABLE, NOT_SENDABLE + why);
    } catch (Throwable thrown) { // Encoding runs the user's serializers.
      fail(thrown);
    }
  }

  /** Sends one of the runtime's own errors. */
  void refuse(ErrorReason reason, String message) {
    shared.metrics().refused(reason);
    sendError(reason.statusCode(), reason.body(message), null);
  }

  /** As {@link #refuse}, for what an operator must hear of even if the caller is told. */
  void refuseAndLog(ErrorReason reason, String message) {
    if (inbound.wantsReply()) {
      log.warn("{} ended in {}: {}", subject.get(), reason, Text.oneLine(message));
    }
    refuse(reason, message);
  }

  /** Sends the error for an exception that a handler threw. */
  void fail(Throwable thrown) {
    if (finished.get()
        && (cancelled
            || Futures.unwrap(thrown) instanceof CancellationException
            || streamOrNull() != null)) {
      log.debug("{} stopped after it had ended", subject.get(), thrown);
      return;
    }
    Throwable failure = Futures.unwrap(thrown);
    ErrorMapper.Mapped mapped = shared.errors().map(failure);
    if (mapped != null) {
      sendError(mapped.statusCode(), mapped.error(), null);
    } else {
      // Throwing is how a handler stops when it has been cancelled.
      log.atLevel(cancelled ? org.slf4j.event.Level.DEBUG : org.slf4j.event.Level.ERROR)
          .setCause(failure)
          .log("{} failed", subject.get());
      sendError(
          500, ErrorReason.INTERNAL.body("the service failed; its log has the cause"), failure);
    }
  }

  /**
   * Ends a request whose caller has timed out or cancelled, although its handler has not answered.
   */
  void abandon() {
    abandoned = true;
    finish(504, null, null);
  }

  private void sendError(int statusCode, ErrorBody error, @Nullable Throwable cause) {
    byte[] reply = BARE_500;
    try {
      if (!inbound.wantsReply()) {
        log.warn(
            "{} has no reply address, and ended in {}",
            subject.get(),
            Text.oneLine(statusCode + " " + error.reason() + ": " + error.message()));
      }
      reply = shared.envelopes().error(statusCode, error.sentBy(shared.serviceName()));
    } catch (Throwable thrown) { // The details are the user's objects.
      log.error("{}: its error is sent without its message and details", subject.get(), thrown);
      reply =
          shared
              .envelopes()
              .error(statusCode, ErrorBody.of(statusCode, Text.oneLine(error.reason()), ""));
    } finally {
      finish(statusCode, reply, cause);
    }
  }

  /**
   * The observation ends first, so that a request is in the metrics once its caller has the reply.
   */
  private boolean finish(int statusCode, byte @Nullable [] reply, @Nullable Throwable cause) {
    if (!finished.compareAndSet(false, true)) {
      return false;
    }
    try {
      Telemetry.stop(observation, cancelled ? "cancelled" : Telemetry.outcomeOf(statusCode), cause);
    } finally {
      try {
        whenFinished.run();
      } finally {
        Objects.requireNonNullElse(streamOrNull(), (Consumer<byte @Nullable []>) inbound::finish)
            .accept(cancelled ? null : reply);
      }
    }
    return true;
  }

  private synchronized @Nullable Consumer<byte @Nullable []> streamOrNull() {
    return stream;
  }
}
