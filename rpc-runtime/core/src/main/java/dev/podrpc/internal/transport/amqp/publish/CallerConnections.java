package dev.podrpc.internal.transport.amqp.publish;

import dev.podrpc.internal.breaker.Permit;
import dev.podrpc.internal.thread.ByteBudget;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.ClientExchange;
import dev.podrpc.internal.transport.ClientTransport;
import dev.podrpc.internal.transport.Head;
import dev.podrpc.internal.transport.amqp.BrokerOptions;
import dev.podrpc.internal.wire.WireFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The two connections of a caller. Requests that the broker stores have their own, which opens when
 * it is first used, so that calls never wait while delay queues are declared.
 */
public final class CallerConnections implements ClientTransport {
  private final WireFormat format;
  private final RequestPublisher calls;
  private final RequestPublisher delays;

  /** Starts to connect. */
  public CallerConnections(
      BrokerOptions options,
      WireFormat format,
      Scheduler scheduler,
      ByteBudget memory,
      Listener listener) {
    this.format = format;
    calls = RequestPublisher.forCalls(options, scheduler, memory, listener);
    delays = RequestPublisher.forDelays(options, scheduler, memory);
  }

  @Override
  public ClientExchange open(Permit permit, Address to, Head head, byte[] request) {
    if (permit.isSettled()) {
      throw new IllegalStateException("the permit has been used");
    }
    return new PendingRequest(
        head.delay() == null ? calls : delays, format, new OutboundRequest(to, head, request));
  }

  @Override
  public @Nullable BrokerProblem problem() {
    return calls.problem();
  }

  @Override
  public List<String> warnings() {
    return Stream.concat(calls.warnings().stream(), delays.warnings().stream()).toList();
  }

  @Override
  public void close(long deadline) {
    calls.close(deadline);
    delays.close(deadline);
  }
}
