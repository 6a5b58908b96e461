package dev.podrpc.internal.amqp.publish;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.Channel;
import dev.podrpc.internal.amqp.AmqpConnection;
import dev.podrpc.internal.amqp.BrokerProblem;
import dev.podrpc.internal.amqp.WireHeaders;
import java.io.IOException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;

/**
 * Publishes requests that the broker holds for a delay, with no plugin. The delay is written as a
 * binary number of 100 ms ticks. Each bit has a queue whose TTL is the value of that bit, and a
 * request passes through the queues of its set bits, highest first. All requests in one queue wait
 * equally long, so a short delay is never stuck behind a longer one.
 *
 * <p>Users' brokers hold requests in these queues, so the names, the tick and the headers are a
 * stored format. A change needs a new prefix, and must leave this chain working.
 */
final class DelayChannel implements RequestChannel {
  private static final String PREFIX = "podrpc.delay.v1.";
  private static final String DUE = PREFIX + "due";
  private static final String BIT_HEADER = "podrpc-delay-";
  private static final long TICK_MILLIS = 100;
  private static final int BITS = 23; // 9.7 days
  private static final int PERSISTENT = 2;
  private static final long REDECLARE_NANOS = SECONDS.toNanos(30);

  private final AmqpConnection connection;
  private final Channel channel;
  private final NavigableMap<Long, PendingRequest> unconfirmed = new ConcurrentSkipListMap<>();
  private long declaredAt;

  DelayChannel(AmqpConnection connection, Channel channel) throws IOException {
    this.connection = connection;
    this.channel = channel;
    connection.explainRefusals(
        "this broker cannot delay requests, which takes queues with a TTL and a dead-letter exchange, and all permissions on "
            + PREFIX
            + "*");
    declareChain();
    channel.confirmSelect();
    connection.explainRefusals(null);
    channel.addReturnListener(
        returned -> connection.abort(new BrokerProblem("a delay queue was deleted", false)));
    channel.addConfirmListener(
        (last, multiple) -> {
          connection.linkCheck().sawProgress();
          // The broker also confirms a request that it has just returned.
          if (connection.isOpen()) {
            settle(last, multiple, TransportEvent.Plain.CONFIRMED);
          }
        },
        (last, multiple) ->
            settle(
                last,
                multiple,
                new TransportEvent.NoBroker("the broker could not store the request", true)));
  }

  @Override
  public void publish(PendingRequest request, OutboundRequest content) throws IOException {
    long ticks = content.delay().plusMillis(TICK_MILLIS).minusNanos(1).toMillis() / TICK_MILLIS;
    Map<String, Object> headers = content.amqpHeaders();
    for (int bit = 0; bit < BITS; bit++) {
      if ((ticks >>> bit & 1) != 0) {
        headers.put(BIT_HEADER + bit, true);
      }
    }
    AMQP.BasicProperties properties =
        new AMQP.BasicProperties.Builder()
            .contentType(WireHeaders.JSON)
            .deliveryMode(PERSISTENT)
            .headers(headers)
            .build();
    unconfirmed.put(channel.getNextPublishSeqNo(), request);
    try {
      String highestLevel = level(Long.SIZE - 1 - Long.numberOfLeadingZeros(ticks));
      channel.basicPublish(highestLevel, content.queue(), true, properties, content.body());
    } catch (IllegalArgumentException e) {
      // The AMQP client has counted a message that the broker never saw, so every later confirm
      // would be matched to the wrong request.
      connection.fail(e);
      throw e;
    }
  }

  /**
   * The broker does not report a deleted delay queue, and without it requests run early or never.
   * So the chain is declared again from time to time.
   */
  @Override
  public void maintain() throws IOException {
    if (System.nanoTime() - declaredAt > REDECLARE_NANOS) {
      declareChain();
    }
  }

  private void declareChain() throws IOException {
    declaredAt = System.nanoTime();
    // Dead-lettering to the default exchange routes by the first routing key: the target queue.
    channel.exchangeDeclare(DUE, BuiltinExchangeType.FANOUT, true);
    declareQueue(DUE, 0, "");
    channel.queueBind(DUE, DUE, "");
    for (int bit = 0; bit < BITS; bit++) {
      String name = level(bit);
      String next = level(bit - 1);
      channel.exchangeDeclare(
          name, BuiltinExchangeType.HEADERS, true, false, Map.of("alternate-exchange", next));
      declareQueue(name, TICK_MILLIS << bit, next);
      channel.queueBind(name, name, "", Map.of("x-match", "all", BIT_HEADER + bit, true));
    }
  }

  private void declareQueue(String name, long ttlMillis, String next) throws IOException {
    channel.queueDeclare(
        name,
        true,
        false,
        false,
        Map.of("x-message-ttl", ttlMillis, "x-dead-letter-exchange", next));
  }

  private static String level(int bit) {
    return bit < 0 ? DUE : PREFIX + bit;
  }

  private void settle(long last, boolean multiple, TransportEvent event) {
    Map<Long, PendingRequest> settled = unconfirmed.subMap(multiple ? 0 : last, true, last, true);
    settled.values().forEach(request -> request.end(event));
    settled.clear();
  }
}
