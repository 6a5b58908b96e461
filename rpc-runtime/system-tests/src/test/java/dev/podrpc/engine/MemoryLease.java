package dev.podrpc.engine;

import dev.podrpc.internal.transport.BrokerProblem;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.transport.KeyLease;
import java.util.function.Consumer;

/**
 * One pod's keys in a {@link MemoryBroker}. A test says when the pod is away, and when it expires.
 */
final class MemoryLease implements KeyLease {
  private final MemoryBroker broker;
  private final Holder holder;

  /** While this is set, the pod answers nobody and cannot be certain of its keys. */
  volatile boolean isAway;

  MemoryLease(MemoryBroker broker, Holder holder) {
    this.broker = broker;
    this.holder = holder;
  }

  void answer(MemoryCall question) {
    byte[] answer = isAway ? null : holder.answer(question.to.queue());
    if (answer != null) {
      question.receive(new Frame.Message(answer));
    }
  }

  void expire() {
    holder.lostAll();
    close(0);
  }

  @Override
  public void claim(String name, Consumer<Claim> done) {
    done.accept(
        isAway
            ? Claim.UNAVAILABLE
            : broker.leases.putIfAbsent(name, this) == null ? Claim.WON : Claim.TAKEN);
  }

  @Override
  public void release(String name, Runnable done) {
    broker.leases.remove(name, this);
    done.run();
  }

  @Override
  public boolean isCertain() {
    return !isAway;
  }

  @Override
  public BrokerProblem problem() {
    return null;
  }

  @Override
  public BrokerProblem awaitReady(long deadline) {
    return null;
  }

  @Override
  public void close(long deadline) {
    broker.leases.values().removeIf(this::equals);
  }
}
