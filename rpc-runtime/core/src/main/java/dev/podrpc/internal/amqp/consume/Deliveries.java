package dev.podrpc.internal.amqp.consume;

import dev.podrpc.internal.amqp.AmqpConnection;
import java.io.IOException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The requests that one channel has delivered. It sees that each is acknowledged exactly once. */
final class Deliveries {
  private final AmqpConnection connection;
  private final TakenRequests taken;
  private final ReplyWriter replies;
  private final Requeuer requeuer;
  private final ClaimLog claims;

  // The channel's prefetch bounds this map.
  private final Map<Long, DeliveredRequest> unacked = new ConcurrentHashMap<>();

  Deliveries(AmqpConnection connection, ReplyWriter replies, Intake intake) {
    this.connection = connection;
    this.taken = intake.taken();
    this.replies = replies;
    this.requeuer = intake.requeuer();
    this.claims = intake.claims();
  }

  boolean isConnected() {
    return connection.isOpen();
  }

  void add(DeliveredRequest request) {
    unacked.put(request.tag(), request);
  }

  Collection<DeliveredRequest> unacked() {
    return unacked.values();
  }

  /** Acknowledges a request that is not finished, which frees its place in the prefetch. */
  void ackEarly(DeliveredRequest request) {
    if (unacked.remove(request.tag()) != null) {
      replies.send(request, null, true);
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
    if (unacked.remove(request.tag()) != null) {
      replies.ackNow(request.tag());
    }
  }

  void finish(DeliveredRequest request, byte @Nullable [] reply) {
    try {
      replies.send(request, reply, unacked.remove(request.tag()) != null);
    } finally {
      taken.remove(request.body());
    }
  }

  void reply(DeliveredRequest request, Supplier<List<byte[]>> messages) {
    replies.sendWhenWriting(request.properties(), messages);
  }

  void requeue(DeliveredRequest request, Runnable ifRefused) {
    requeuer.add(request, Duration.ZERO, ifRefused);
  }

  void claim(DeliveredRequest request, Consumer<Boolean> decided) {
    claims.claim(request, decided);
  }
}
