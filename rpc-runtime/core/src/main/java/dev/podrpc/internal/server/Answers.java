package dev.podrpc.internal.server;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.context.RequestLifetime;
import dev.podrpc.internal.contract.MethodCodec;
import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.thread.Futures;
import dev.podrpc.internal.transport.Acceptor;
import dev.podrpc.internal.transport.ServerExchange;
import dev.podrpc.internal.wire.ErrorBody;
import dev.podrpc.internal.wire.ErrorReason;
import dev.podrpc.internal.wire.Request;
import dev.podrpc.internal.wire.Text;
import dev.podrpc.internal.wire.WireFormat;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.databind.DatabindException;

/**
 * Writes the answers to one request, and logs and counts its errors. It has no state. {@code
 * callsSaw} tells whether one of the handler's own calls was refused for a reason.
 */
record Answers(
    Shared shared,
    WireFormat format,
    Supplier<String> subject,
    boolean wantsReply,
    Predicate<String> callsSaw) {
  private static final Logger log = LoggerFactory.getLogger(Answers.class);
  private static final String NOT_SENDABLE = "the method ran, but its result cannot be sent: ";

  /** What all the requests of one runtime share. */
  record Shared(String serviceName, WireFormat format, ErrorMapper errors, ServerMetrics metrics) {
    /** For a request whose method is not known. */
    Answers forQueue(String queue, ServerExchange exchange) {
      return new Answers(
          this,
          format.in(exchange.encoding()),
          () -> "A request on " + queue,
          exchange.wantsReply(),
          reason -> false);
    }

    Answers forMethod(
        MethodName method, Request request, ServerExchange exchange, RequestLifetime lifetime) {
      return new Answers(
          this,
          format.in(exchange.encoding()),
          () ->
              "%s from %s (request %s)"
                  .formatted(
                      method.full(),
                      Text.quote(request.publisher()),
                      Text.quote(request.requestId())),
          exchange.wantsReply(),
          lifetime::hasSeenRefusal);
    }

    /** See {@link Acceptor#replyRefused}. */
    byte[] replyRefused(String queue, Encoding encoding, String cause) {
      log.error("A reply from {} is replaced by an error, because {}", queue, cause);
      ErrorReason reason = ErrorReason.REPLY_NOT_SENDABLE;
      metrics.refused(reason);
      return format
          .in(encoding)
          .error(reason.statusCode(), reason.body(NOT_SENDABLE + cause).sentBy(serviceName));
    }
  }

  /** A handler's result. */
  Answer result(MethodCodec codec, @Nullable Object value) {
    try {
      if (!wantsReply) {
        return Answer.DONE;
      }
      byte[] reply = format.reply(200, codec.resultData(value));
      return new Answer(200, codec.inputIndex() < 0 ? reply : format.checkFitsInPart(reply), null);
    } catch (Throwable thrown) { // Encoding runs the user's serializers.
      return notSendable(thrown);
    }
  }

  /** The error for a result or an item that could not be encoded. */
  Answer notSendable(Throwable thrown) {
    if (!(thrown instanceof IllegalArgumentException)) {
      return failure(thrown, false);
    }
    log.error("{} ran, but its result cannot be sent", subject.get(), thrown);
    String why =
        thrown.getCause() instanceof DatabindException
            ? "it is not JSON; the pod's log has the cause"
            : thrown.getMessage();
    return refusal(ErrorReason.REPLY_NOT_SENDABLE, NOT_SENDABLE + why);
  }

  /** One of the runtime's own errors. */
  Answer refusal(ErrorReason reason, String message) {
    shared.metrics().refused(reason);
    return error(reason.statusCode(), reason.body(message), null);
  }

  /** As {@link #refusal}, for what an operator must hear of even if the caller is told. */
  Answer loggedRefusal(ErrorReason reason, String message) {
    if (wantsReply) {
      log.warn("{} ended in {}: {}", subject.get(), reason, Text.oneLine(message));
    }
    return refusal(reason, message);
  }

  /** The error for what a handler threw. Throwing is how one stops that {@code wasCancelled}. */
  Answer failure(Throwable thrown, boolean wasCancelled) {
    Throwable failure = Futures.unwrap(thrown);
    ErrorMapper.Mapped mapped = shared.errors().map(failure);
    if (mapped != null) {
      ErrorBody error = mapped.error();
      // That another call did not run says nothing of this one, whose caller might send it again.
      if (ErrorReason.saysDidNotRun(error.reason())
          && (mapped.isFromACall() || callsSaw.test(error.reason()))) {
        error =
            new ErrorBody(
                error.status(),
                "DOWNSTREAM_" + error.reason(),
                error.domain(),
                error.message(),
                error.details());
      }
      Answer answer = error(mapped.statusCode(), error, null);
      return new Answer(
          answer.statusCode(),
          answer.reply(),
          answer.cause(),
          ErrorReason.saysDidNotRun(error.reason()));
    }
    log.atLevel(wasCancelled ? org.slf4j.event.Level.DEBUG : org.slf4j.event.Level.ERROR)
        .setCause(failure)
        .log("{} failed", subject.get());
    return error(
        500, ErrorReason.INTERNAL.body("the service failed; its log has the cause"), failure);
  }

  /** Logs what was thrown after the request had ended. */
  void logLateFailure(Throwable thrown, boolean wasStopped) {
    if (wasStopped || Futures.unwrap(thrown) instanceof CancellationException) {
      log.debug("{} stopped after it had ended", subject.get(), thrown);
    } else {
      failure(thrown, false);
    }
  }

  private Answer error(int statusCode, ErrorBody error, @Nullable Throwable cause) {
    if (!wantsReply) {
      log.warn(
          "{} has no reply address, and ended in {}",
          subject.get(),
          Text.oneLine(statusCode + " " + error.reason() + ": " + error.message()));
    }
    try {
      return new Answer(
          statusCode, format.error(statusCode, error.sentBy(shared.serviceName())), cause);
    } catch (Throwable thrown) { // The details are the user's objects.
      log.error("{}: its error is sent without its message and details", subject.get(), thrown);
      ErrorBody bare = ErrorBody.of(statusCode, Text.oneLine(error.reason()), "");
      return new Answer(statusCode, format.error(statusCode, bare), cause);
    }
  }
}
