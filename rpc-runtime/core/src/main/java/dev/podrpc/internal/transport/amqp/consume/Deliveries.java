package dev.podrpc.internal.transport.amqp.consume;

import dev.podrpc.internal.transport.amqp.AmqpConnection;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** The requests that one channel has delivered. It sees that each is acknowledged exactly once. */
final class Deliveries {
  private final AmqpConnection connection;
  private final QueueSpec spec;
  private final TakenRequests taken;
  private final ReplyWriter replies;
  private final Requeuer requeuer;
  private final ClaimLog claims;

  // The channel's prefetch bounds this set.
  private final Set<DeliveredRequest> unacked = ConcurrentHashMap.newKeySet();

  Deliveries(AmqpConnection connection, ReplyWriter replies, Intake intake) {
    this.connection = connection;
    this.spec = intake.spec();
    this.taken = intake.taken();
    this.replies = replies;
    this.requeuer = intake.requeuer();
    this.claims = intake.claims();
  }

  QueueSpec spec() {
    return spec;
  }

  ReplyWriter replies() {
    return replies;
  }

  boolean isConnected() {
    return connection.isOpen();
  }

  void add(DeliveredRequest request) {
    unacked.add(request);
  }

  Collection<DeliveredRequest> unacked() {
    return unacked;
  }

  /** Acknowledges a request that is not finished, which frees its place in the prefetch. */
  void ackEarly(DeliveredRequest request) {
    if (release(request)) {
      replies.ack(request.tag());
    }
  }

  /** As {@link #ackEarly}, unless the pod holds too much already. Returns whether it did so. */
  boolean ackIfRoom(DeliveredRequest request) {
    boolean hasRoom = taken.mayReadAhead();
    if (hasRoom) {
      ackEarly(request);
    }
    return hasRoom;
  }

  /** As {@link #ackEarly}, but this thread writes the ack itself. */
  void ackNow(DeliveredRequest request) throws IOException {
    if (release(request)) {
      replies.ackNow(request.tag());
    }
  }

  void finish(DeliveredRequest request) {
    try {
      ackEarly(request);
    } finally {
      taken.remove(request.request());
    }
  }

  void requeue(DeliveredRequest request, Runnable ifRefused) {
    requeuer.add(request, Duration.ZERO, ifRefused);
  }

  void claim(DeliveredRequest request, Consumer<Boolean> decided) {
    claims.claim(request, decided);
  }

  /**
   * Returns whether the request's message is due for its ack. The members of a pack share one
   * message.
   */
  private boolean release(DeliveredRequest request) {
    return unacked.remove(request) && request.isLastOfItsMessage();
  }
}
