package dev.podrpc;

import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.wire.Envelopes;
import dev.podrpc.internal.wire.Pong;
import dev.podrpc.internal.wire.Reply;
import dev.podrpc.internal.wire.Route;
import dev.podrpc.internal.wire.Text;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Asks whether a pod is there. Any reply means yes, unless it is a 200 from another pod. */
final class PingCall extends Call<Boolean> {
  static final Duration TIMEOUT = Duration.ofSeconds(1);

  private final String hostId;

  PingCall(Name name, String queue, String hostId, Duration timeout) {
    super(name, queue, Purpose.PING, timeout, null);
    this.hostId = hostId;
  }

  @Override
  byte[] encode(Envelopes envelopes, String publisher, String requestId) {
    return envelopes.request(Route.PING.verb(), Route.PING.path(), publisher, requestId, null);
  }

  @Override
  @Nullable String wrongSender(Reply reply, Envelopes envelopes) {
    String echo =
        reply.statusCode() == 200
            ? envelopes.tryRead(reply, Pong.class).map(Pong::hostId).orElse("")
            : "";
    return echo.isEmpty() || echo.equals(hostId)
        ? null
        : "the pod " + Text.quote(echo) + " answered in its place";
  }

  @Override
  Boolean decode(Reply reply) {
    return true;
  }
}
