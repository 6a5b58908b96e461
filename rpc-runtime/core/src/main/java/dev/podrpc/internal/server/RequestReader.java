package dev.podrpc.internal.server;

import dev.podrpc.internal.amqp.consume.InboundRequest;
import dev.podrpc.internal.amqp.consume.QueueSpec;
import dev.podrpc.internal.wire.Envelopes;
import dev.podrpc.internal.wire.ErrorReason;
import dev.podrpc.internal.wire.Request;
import dev.podrpc.internal.wire.RouteTable;
import dev.podrpc.internal.wire.Text;
import dev.podrpc.internal.wire.WireException;
import org.jspecify.annotations.Nullable;

/** Reads the envelope of each request on one queue, and answers those that need no handler. */
final class RequestReader {
  private final Router router;
  private final Envelopes envelopes;
  private final BuiltInRoutes builtIn;
  private final Responder.Factory responders;
  private final ServerCall.Setup calls;

  RequestReader(
      Router router,
      Envelopes envelopes,
      BuiltInRoutes builtIn,
      Responder.Factory responders,
      ServerCall.Setup calls) {
    this.calls = calls;
    this.router = router;
    this.envelopes = envelopes;
    this.builtIn = builtIn;
    this.responders = responders;
  }

  /** Returns the call that a request asks for, or null if the request has been answered. */
  @Nullable ServerCall read(InboundRequest inbound, boolean handlersAreStuck) {
    Responder responder = responders.create(inbound, router.queue());
    try {
      if (inbound.unreadable() != null) {
        responder.refuseAndLog(
            ErrorReason.BAD_REQUEST, "the message was not read, because " + inbound.unreadable());
        return null;
      }
      Request request = envelopes.readRequest(inbound.body());
      RouteTable.Match<Router.Destination> match = router.match(request, inbound.valueMask());
      if (match == null) {
        String route = request.verb() + " " + request.uri().split("\\?", 2)[0];
        responder.refuse(ErrorReason.ROUTE_NOT_FOUND, "no route for " + Text.oneLine(route));
      } else if (match.value() instanceof ServerMethod method) {
        responder.identify(method.descriptor().name(), request);
        if (method.refusal() == null) {
          return new ServerCall(inbound, request, match, method, responder, calls);
        }
        responder.refuse(ErrorReason.TYPE_NOT_SENDABLE, method.refusal());
      } else {
        responder.send(builtIn.answer((Router.BuiltIn) match.value(), handlersAreStuck));
      }
    } catch (WireException e) {
      responder.refuse(ErrorReason.BAD_REQUEST, e.getMessage());
    } catch (Throwable thrown) {
      responder.fail(thrown);
    }
    return null;
  }

  /** See {@link QueueSpec.Receiver#replyRefused}. */
  byte[] replyRefused(String cause) {
    return responders.replyRefused(router.queue(), cause);
  }
}
