package dev.podrpc.internal.server;

import dev.podrpc.annotation.Encoding;
import dev.podrpc.internal.transport.Acceptor;
import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.transport.ServerExchange;
import dev.podrpc.internal.wire.ErrorReason;
import java.util.Map;

/** Takes the requests of one pool, and hands them to the pod's shared queue to be run. */
final class PoolQueue implements Acceptor {
  static final String LEAVING = "the pod is leaving the pool";

  private final ServedQueue shared;
  private final Address address;
  private final Spillway spillway;
  private volatile boolean hasLeft;

  PoolQueue(ServedQueue shared, String name) {
    this.shared = shared;
    address = new Address(name, Address.Kind.POOL, shared.address().queue());
    spillway = shared.handlerQueue().newSpillway(address);
  }

  /** Whether a request has a caller who can send it again, and has certainly not run. */
  static boolean mayBeTurnedAway(ServerExchange exchange) {
    return exchange.wantsReply() && exchange.earlierDeliveries() == 0;
  }

  void leave() {
    hasLeft = true;
  }

  @Override
  public Address address() {
    return address;
  }

  @Override
  public int handlers() {
    return shared.handlers();
  }

  @Override
  public int prefetch() {
    return shared.prefetch();
  }

  @Override
  public Map<String, Integer> lines() {
    return shared.lines();
  }

  @Override
  public Demand demand() {
    return hasLeft ? Demand.LEFT : shared.demand();
  }

  /** The last pod empties the queue before it leaves, so that no caller waits in vain. */
  @Override
  public void accept(ServerExchange exchange) {
    if (demand() != Demand.TAKING && mayBeTurnedAway(exchange)) {
      shared.refuse(exchange, ErrorReason.KEY_NOT_HERE, LEAVING);
    } else {
      shared.accept(exchange, spillway);
    }
  }

  @Override
  public byte[] replyRefused(Encoding encoding, String cause) {
    return shared.replyRefused(encoding, cause);
  }
}
