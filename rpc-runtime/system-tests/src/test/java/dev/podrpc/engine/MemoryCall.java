package dev.podrpc.engine;

import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.transport.ClientExchange;
import dev.podrpc.internal.transport.Ending;
import dev.podrpc.internal.transport.Frame;
import dev.podrpc.internal.transport.Head;
import dev.podrpc.internal.transport.Urgency;
import dev.podrpc.internal.wire.Credit;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** The caller's side of an exchange on a {@link MemoryBroker}, and the request in its queue. */
final class MemoryCall implements ClientExchange {
  record Side(String line, Urgency urgency) {}

  final Address to;
  final Head head;
  final byte[] request;
  final long sentAt;
  private final MemoryBroker broker;
  private final MemoryBroker.Caller caller;
  private final String id;
  private volatile Listener listener;

  // Only the broker's executor changes these.
  volatile Listener pod;
  volatile boolean isCancelled;
  volatile Side side;
  volatile int moves;
  boolean isResumable;
  final AtomicInteger lostDeliveries = new AtomicInteger();

  MemoryCall(
      MemoryBroker broker,
      MemoryBroker.Caller caller,
      String id,
      Address to,
      Head head,
      byte[] request) {
    this.broker = broker;
    this.caller = caller;
    this.id = id;
    this.to = to;
    this.head = head;
    this.request = request;
    sentAt = broker.scheduler.now();
  }

  @Override
  public void start(Listener listener) {
    this.listener = listener;
    caller.open.add(this);
    if (caller.problem() != null) {
      end(new Ending.NoBroker(caller.problem().text(), false));
    } else if (head.delay() == null || head.delay().isZero()) {
      broker.later(() -> broker.enqueue(this));
    } else {
      Future<?> unused =
          broker.scheduler.at(
              sentAt + head.delay().toNanos(), () -> broker.later(() -> broker.enqueue(this)));
    }
    if (head.delay() != null) {
      broker.later(() -> end(Ending.Plain.STORED));
    }
  }

  @Override
  public void credit(Credit credit) {
    broker.later(
        () -> {
          if (pod != null && !broker.isLosing) {
            pod.onCredit(credit);
          }
        });
  }

  @Override
  public void sendWhenReady(Supplier<Frame.Items> frame) {
    broker.later(
        () -> {
          Frame.Items items = frame.get();
          if (items != null && pod != null && !broker.isLosing) {
            pod.onFrame(items);
          }
        });
  }

  @Override
  public boolean isOrphaned() {
    return false;
  }

  void receive(Credit credit) {
    if (!broker.isLosing && caller.open.contains(this)) {
      listener.onCredit(credit);
    }
  }

  @Override
  public void close() {
    if (caller.open.remove(this)) {
      cancel();
    }
  }

  @Override
  public boolean isResumable() {
    return isResumable;
  }

  /** Tells both ends of a stream that frames may have been lost. */
  void rejoin() {
    if (isResumable && pod != null) {
      pod.onRejoined();
      listener.onRejoined();
    }
  }

  @Override
  public String id() {
    return id;
  }

  @Override
  public void expire() {
    end(Ending.Plain.TIMED_OUT);
  }

  @Override
  public boolean isTimeoutExcused(long since) {
    return broker.scheduler.pausedSince(since) > (broker.scheduler.now() - since) / 4;
  }

  @Override
  public void suspectLoss() {}

  String queue() {
    return side == null ? to.queue() : to.queue() + " " + side;
  }

  void end(Ending why) {
    if (caller.open.remove(this)) {
      listener.onClosed(why);
    }
  }

  void receive(Frame frame) {
    boolean isLast =
        frame instanceof Frame.Items items
            ? items.isLast() && !isResumable
            : to.kind() != Address.Kind.EVERY_POD;
    if (broker.isLosing) {
      return;
    }
    if (isLast ? caller.open.remove(this) : caller.open.contains(this)) {
      listener.onFrame(frame);
    } else if (frame instanceof Frame.Message message) {
      caller.listener.onStrayReply(id, message.bytes());
    }
  }

  private void cancel() {
    broker.later(
        () -> {
          isCancelled = !broker.isLosing;
          if (pod != null && isCancelled) {
            pod.onClosed(Ending.Plain.CANCELLED);
          }
        });
  }
}
