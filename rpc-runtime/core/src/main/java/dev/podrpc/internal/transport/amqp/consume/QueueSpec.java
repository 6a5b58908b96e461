package dev.podrpc.internal.transport.amqp.consume;

import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.Acceptor;
import dev.podrpc.internal.transport.PodMemory;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.BrokerOptions;
import dev.podrpc.internal.wire.WireFormat;
import java.util.Map;

/**
 * A queue to consume, with all that its consumers need and that outlives a connection. It is an
 * acceptor's own queue, or one of that queue's {@link SideQueues}.
 */
record QueueSpec(Shared shared, Acceptor acceptor, String name, int prefetch) {
  /** What the queues of one server share. {@code wake} has the reconnect loop tend them. */
  record Shared(
      BrokerOptions options,
      WireFormat format,
      Scheduler scheduler,
      ControlQueue control,
      PodMemory memory,
      Runnable wake) {}

  BrokerOptions options() {
    return shared.options();
  }

  boolean isSide() {
    return !name.equals(acceptor.address().queue());
  }

  boolean isPerPod() {
    return acceptor.address().isPerPod();
  }

  boolean isPool() {
    return acceptor.address().isPool();
  }

  boolean hasEvents() {
    return acceptor.feed() != null;
  }

  /** What the queue is declared with, unless it is a {@link TemporaryQueue}. */
  Map<String, Object> arguments(AmqpConnection connection) {
    return isPool() ? PoolRoute.queueArguments(connection) : Map.of();
  }

  boolean isWanted() {
    return demand() == Acceptor.Demand.TAKING;
  }

  boolean hasLeft() {
    return demand() == Acceptor.Demand.LEFT;
  }

  /**
   * How many finished requests may wait to be acknowledged together. They still count against the
   * prefetch, so they must fit in the part of it that the handlers do not need.
   */
  int ackBatch() {
    return Math.max(1, Math.min(prefetch - acceptor.handlers(), acceptor.handlers() / 4));
  }

  /** No other pod can empty the side queues of a pod's own queue, so it never leaves those. */
  private Acceptor.Demand demand() {
    return isSide() && isPerPod() ? Acceptor.Demand.TAKING : acceptor.demand();
  }
}
