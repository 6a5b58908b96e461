package dev.podrpc.internal.transport.amqp.consume;

import dev.podrpc.internal.transport.Acceptor;
import dev.podrpc.internal.transport.amqp.BrokerOptions;
import dev.podrpc.internal.wire.WireFormat;

/** A queue to serve, with all that its consumers need and that outlives a connection. */
record QueueSpec(
    Acceptor acceptor, BrokerOptions options, WireFormat format, ControlQueue control) {
  String name() {
    return acceptor.address().queue();
  }

  /** Such a queue is exclusive and auto-delete: it is deleted when its one owner leaves. */
  boolean isPerPod() {
    return acceptor.address().isPerPod();
  }

  boolean isWanted() {
    return acceptor.demand() == Acceptor.Demand.TAKING;
  }

  boolean hasLeft() {
    return acceptor.demand() == Acceptor.Demand.LEFT;
  }

  int prefetch() {
    return acceptor.prefetch();
  }

  /**
   * How many finished requests may wait to be acknowledged together. They still count against the
   * prefetch, so they must fit in the part of it that the handlers do not need.
   */
  int ackBatch() {
    return Math.max(1, Math.min(prefetch() - acceptor.handlers(), acceptor.handlers() / 4));
  }
}
