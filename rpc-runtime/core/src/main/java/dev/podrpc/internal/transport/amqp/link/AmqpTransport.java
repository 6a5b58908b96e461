package dev.podrpc.internal.transport.amqp.link;

import dev.podrpc.internal.thread.ByteBudget;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.Acceptor;
import dev.podrpc.internal.transport.ClientTransport;
import dev.podrpc.internal.transport.KeyLease;
import dev.podrpc.internal.transport.PodMemory;
import dev.podrpc.internal.transport.Subscription;
import dev.podrpc.internal.transport.Transport;
import dev.podrpc.internal.transport.amqp.BrokerOptions;
import dev.podrpc.internal.transport.amqp.consume.ServerConnection;
import dev.podrpc.internal.transport.amqp.lease.LeaseConnection;
import dev.podrpc.internal.transport.amqp.publish.CallerConnections;
import dev.podrpc.internal.wire.WireFormat;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

/** Carries calls through an AMQP 0-9-1 broker. {@code scheduler} must keep the system's time. */
public record AmqpTransport(BrokerOptions options, WireFormat format, Scheduler scheduler)
    implements Transport {
  @Override
  public ClientTransport connect(ByteBudget memory, ClientTransport.Listener listener) {
    return new CallerConnections(options, format, scheduler, memory, listener);
  }

  @Override
  public Subscription serve(
      List<Acceptor> queues, Set<String> names, Supplier<byte[]> report, PodMemory memory) {
    return new ServerConnection(options, format, scheduler, queues, names, report, memory);
  }

  @Override
  public KeyLease lease(Duration duration, KeyLease.Holder holder) {
    return new LeaseConnection(options, scheduler, duration, holder);
  }
}
