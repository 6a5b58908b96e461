package dev.podrpc.internal.client;

import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.contract.ContractDescriptor;
import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.wire.Envelopes;
import dev.podrpc.internal.wire.Pong;
import dev.podrpc.internal.wire.Reply;
import dev.podrpc.internal.wire.Route;
import dev.podrpc.internal.wire.Text;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Asks whether a pod is reachable. Any reply means yes, unless it is a 200 from another pod. */
public final class PingSpec extends CallSpec<Boolean> {
  private static final Duration TIMEOUT = Duration.ofSeconds(1);

  private final String hostId;

  private PingSpec(MethodName name, String queue, String hostId, Duration timeout) {
    super(name, queue, Purpose.PING, timeout, null);
    this.hostId = hostId;
  }

  /** Throws {@link IllegalArgumentException} if {@code hostId} cannot name a queue. */
  public static PingSpec of(
      ContractDescriptor contract, String queuePrefix, String hostId, @Nullable Duration timeout) {
    MethodName name = new MethodName(contract.name(), "ping");
    try {
      return new PingSpec(
          name,
          contract.queues().withPrefix(queuePrefix).pod(hostId),
          hostId,
          timeout != null ? timeout : TIMEOUT);
    } catch (IllegalArgumentException e) {
      throw badArgument(name, e);
    }
  }

  @Override
  byte[] encode(Envelopes envelopes, String serviceName, String requestId) {
    return envelopes.request(Route.PING.verb(), Route.PING.path(), serviceName, requestId, null);
  }

  @Override
  @Nullable String wrongSender(Reply reply, Envelopes envelopes) {
    String sender =
        reply.statusCode() == 200
            ? envelopes.tryRead(reply, Pong.class).map(Pong::hostId).orElse("")
            : "";
    return sender.isEmpty() || sender.equals(hostId)
        ? null
        : "the pod " + Text.quote(sender) + " answered in its place";
  }

  @Override
  Boolean decode(Reply reply) {
    return true;
  }
}
