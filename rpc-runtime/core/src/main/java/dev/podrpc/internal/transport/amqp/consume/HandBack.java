package dev.podrpc.internal.transport.amqp.consume;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.errorprone.annotations.concurrent.GuardedBy;
import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.Channel;
import com.rabbitmq.client.ShutdownSignalException;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.BrokerQuirks;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import java.io.IOException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Consumer;

/**
 * Publishes copies of requests that a pod has not started, and reports the broker's confirms.
 * AMQP's own way to return a request would mark it as redelivered, and so as one that may have run.
 */
final class HandBack {
  private static final int PERSISTENT = 2;

  /** What became of a copy. */
  enum Result {
    STORED,
    /** There is certainly no copy. */
    REFUSED,
    /** The queue is full or has failed. If it has failed, it may have stored the copy first. */
    DOUBTFUL,
    /** The connection has ended. The broker has the original, and perhaps the copy too. */
    LOST
  }

  private final AmqpConnection connection;
  private final Channel channel;

  // The prefetch bounds this map.
  private final NavigableMap<Long, Consumer<Result>> unconfirmed = new ConcurrentSkipListMap<>();

  @GuardedBy("this")
  private long published;

  HandBack(AmqpConnection connection) throws IOException {
    this.connection = connection;
    channel = connection.openChannel();
    channel.confirmSelect();
    channel.addShutdownListener(connection::channelClosed);
    channel.addConfirmListener(
        (last, multiple) -> settle(multiple ? 0 : last, last, Result.STORED),
        (last, multiple) ->
            settle(
                multiple ? 0 : last,
                last,
                connection.quirks().nacksUnroutable() ? Result.REFUSED : Result.DOUBTFUL));
    // The broker returns a copy whose queue is missing before it confirms it.
    channel.addReturnListener(
        returned -> {
          long number = WireHeaders.number(returned.getProperties().getHeaders(), WireHeaders.COPY);
          settle(number, number, Result.REFUSED);
        });
  }

  /** The properties of a copy of a request. {@code headers} are its own, and are changed. */
  static AMQP.BasicProperties copyOf(
      DeliveredRequest request, Map<String, Object> headers, BrokerQuirks quirks) {
    headers.remove("CC"); // The broker would send copies to those queues again.
    if (request.earlierDeliveries() > 0) {
      headers.put(WireHeaders.DELIVERIES, request.earlierDeliveries());
    }
    if (request.isClaimed()) {
      headers.remove(WireHeaders.DELAYED_ID); // The copy would lose to the original's claim.
    }
    // The broker refuses a user id that is not the publisher's own.
    AMQP.BasicProperties.Builder copy =
        request.properties().builder().userId(null).headers(headers);
    if (request.event() != null) {
      copy.deliveryMode(PERSISTENT).expiration(null); // Go publishes without persistence.
    }
    request
        .deadline()
        .ifPresent(
            deadline -> {
              long left = Math.max(1, NANOSECONDS.toMillis(deadline - System.nanoTime()));
              copy.expiration(quirks.expiration(System.currentTimeMillis(), left));
            });
    return copy.build();
  }

  /** Writes a copy to the socket. {@code done} is told once, and must not block. */
  synchronized void publish(DeliveredRequest request, String queue, Consumer<Result> done) {
    long number = published + 1;
    Map<String, Object> headers = request.copyOfHeaders();
    headers.put(WireHeaders.MOVES, request.moves() + 1L);
    headers.put(WireHeaders.COPY, number);
    unconfirmed.put(number, done);
    try {
      channel.basicPublish(
          "", queue, true, copyOf(request, headers, connection.quirks()), request.request());
      published = number;
    } catch (IllegalArgumentException headersTooLarge) {
      settle(number, number, Result.REFUSED);
    } catch (IOException | ShutdownSignalException e) {
      connection.channelClosed(e);
      settle(number, number, Result.LOST);
    }
  }

  void connectionEnded() {
    settle(0, Long.MAX_VALUE, Result.LOST);
  }

  private void settle(long first, long last, Result result) {
    for (Long number : unconfirmed.subMap(first, true, last, true).keySet()) {
      Consumer<Result> done = unconfirmed.remove(number);
      if (done != null) {
        done.accept(result);
      }
    }
  }
}
