package dev.podrpc.internal.transport.amqp.consume;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.rabbitmq.client.Channel;
import dev.podrpc.internal.thread.Scheduler;
import dev.podrpc.internal.transport.ServerExchange;
import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.util.Collection;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.Consumer;

/** The requests that one channel has delivered. It sees that each is acknowledged exactly once. */
final class Deliveries {
  /** How long a request that was too large keeps its place, if it went back to its own queue. */
  private static final long SLOW_DOWN_NANOS = MILLISECONDS.toNanos(250);

  final QueueSubscription queue;
  final ReplyWriter replies;
  private final ServerLink link;
  private final Channel channel;

  // The channel's prefetch bounds this set.
  private final Set<DeliveredRequest> unacked = ConcurrentHashMap.newKeySet();

  Deliveries(QueueSubscription queue, ServerLink link, Channel channel, ReplyWriter replies) {
    this.queue = queue;
    this.link = link;
    this.channel = channel;
    this.replies = replies;
  }

  boolean isConnected() {
    return link.connection.isOpen();
  }

  void add(DeliveredRequest request) {
    unacked.add(request);
  }

  Collection<DeliveredRequest> unacked() {
    return unacked;
  }

  /**
   * Acknowledges a request, unless that has been done. One that never ran is in a hurry to make
   * room.
   */
  void ack(DeliveredRequest request) {
    if (release(request)) {
      replies.ack(request.tag(), !request.hasStarted());
    }
  }

  /** As {@link #ack}, but this thread writes the ack itself. */
  void ackNow(DeliveredRequest request) throws IOException {
    if (release(request)) {
      replies.ackNow(request.tag());
    }
  }

  void finish(DeliveredRequest request) {
    try {
      ack(request);
    } finally {
      queue.taken().remove(request.request().length);
    }
  }

  /**
   * Has the writer put a copy in a queue. If this channel has closed, the broker has the original.
   */
  void handBack(DeliveredRequest request, String to, Runnable ifKept) {
    ReplyWriter.Writing writing =
        packer -> {
          if (!link.connection.isUsable(channel)) {
            ifKept.run();
            return 0;
          }
          link.handBack.publish(
              request,
              to,
              result -> {
                if (result == HandBack.Result.REFUSED
                    || (result == HandBack.Result.DOUBTFUL && request.mayRunAgain())) {
                  queue.intake().sides().forget(to);
                  ifKept.run();
                  return;
                }
                if (result == HandBack.Result.DOUBTFUL && release(request)) {
                  replies.reject(request.tag());
                }
                request.givenBack();
              });
          return request.request().length;
        };
    link.write(new ReplyWriter.Bulk(writing, ifKept));
  }

  /**
   * Gives back a request that there is no memory for. The thread that reads the socket writes the
   * copy itself, and keeps it only while the heap has room, so such requests cannot arrive faster
   * than they leave. Without a side queue the copy would come straight back, and so the ack waits.
   */
  void overflow(DeliveredRequest request) {
    Reference<DeliveredRequest> inCaseOfRefusal = new SoftReference<>(request);
    String side = queue.intake().sides().queueFor(ServerExchange.GENERAL_LINE, request);
    long tag = request.tag();
    Scheduler scheduler = queue.spec().shared().scheduler();
    queue.taken().add(0);
    Consumer<HandBack.Result> settle =
        result -> {
          if (result != HandBack.Result.STORED) {
            queue.intake().sides().forget(String.valueOf(side));
            DeliveredRequest kept =
                result == HandBack.Result.REFUSED ? inCaseOfRefusal.get() : null;
            if (kept == null) {
              replies.reject(tag);
            } else {
              queue.taken().add(kept.request().length);
              add(kept);
              queue.intake().admit(kept);
            }
            queue.taken().remove(0);
            return;
          }
          Future<?> unused =
              scheduler.at(
                  scheduler.now() + (side == null ? SLOW_DOWN_NANOS : 0),
                  () -> {
                    replies.ack(tag, true);
                    queue.taken().remove(0);
                  });
        };
    Runnable publish =
        () -> link.handBack.publish(request, side != null ? side : queue.spec().name(), settle);
    if (link.connection.quirks().readsWhileWriting()) {
      publish.run();
    } else {
      ReplyWriter.Writing writing =
          packer -> {
            publish.run();
            return request.request().length;
          };
      link.write(new ReplyWriter.Bulk(writing, () -> queue.taken().remove(0)));
    }
  }

  /** Returns whether the request's message is due for its ack. The members of a pack share one. */
  private boolean release(DeliveredRequest request) {
    return unacked.remove(request) && request.isLastOfItsMessage();
  }
}
