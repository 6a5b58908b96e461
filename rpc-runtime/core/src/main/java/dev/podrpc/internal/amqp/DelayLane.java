package dev.podrpc.internal.amqp;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.rabbitmq.client.AMQP;
import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.Channel;
import java.io.IOException;
import java.util.Map;
import java.util.NavigableMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Delays requests in the broker, with no plugin. A delay is a binary number of ticks. Each bit has
 * a queue whose TTL is that bit's worth, and a request waits in the queues of its set bits, highest
 * first. All in one queue wait equally long, so none waits behind a longer delay.
 *
 * <p>Users' brokers hold requests in these queues. The names, the tick and the headers are a stored
 * format: a change needs a new prefix, and must leave this chain working.
 */
final class DelayLane implements Sender.Lane {
  private static final String PREFIX = "podrpc.delay.v1.";
  private static final String DUE = PREFIX + "due";
  private static final String BIT_HEADER = "podrpc-delay-";
  private static final long TICK_MILLIS = 100;
  private static final int BITS = 23; // 9.7 days
  private static final int PERSISTENT = 2;
  private static final long REDECLARE_NANOS = SECONDS.toNanos(30);

  private long declaredAt;

  @Override
  public Sender.Publisher open(
      Session session, Channel channel, Function<@Nullable String, @Nullable Outgoing> pending)
      throws IOException {
    session.explainRefusals(
        "this broker cannot delay requests, which takes queues with a TTL and a dead-letter exchange, and all permissions on "
            + PREFIX
            + "*");
    declareChain(channel);
    channel.confirmSelect();
    session.explainRefusals(null);
    NavigableMap<Long, Outgoing> unconfirmed = new ConcurrentSkipListMap<>();
    channel.addReturnListener(
        returned -> session.abort(new Problem("a delay queue was deleted", false)));
    channel.addConfirmListener(
        (last, multiple) -> {
          session.allowMoreTime();
          // A returned request is confirmed too, just after its return.
          if (session.end() == null) {
            settle(unconfirmed, last, multiple, Ending.Plain.CONFIRMED);
          }
        },
        (last, multiple) ->
            settle(
                unconfirmed,
                last,
                multiple,
                new Ending.NoBroker("the broker could not store the request", true)));
    return (request, content) -> {
      long ticks = request.delay.plusMillis(TICK_MILLIS).minusNanos(1).toMillis() / TICK_MILLIS;
      for (int bit = 0; bit < BITS; bit++) {
        if ((ticks >>> bit & 1) != 0) {
          content.headers().put(BIT_HEADER + bit, true);
        }
      }
      AMQP.BasicProperties properties =
          new AMQP.BasicProperties.Builder()
              .contentType(Headers.JSON)
              .deliveryMode(PERSISTENT)
              .headers(content.headers())
              .build();
      unconfirmed.put(channel.getNextPublishSeqNo(), request);
      try {
        channel.basicPublish(
            level(Long.SIZE - 1 - Long.numberOfLeadingZeros(ticks)),
            request.queue,
            true,
            properties,
            content.body());
      } catch (IllegalArgumentException e) {
        // The client has counted a message that the broker never saw, so later confirms would be
        // off.
        session.fail(e);
        throw e;
      }
    };
  }

  /** Nothing tells of a deleted queue, without which requests fall due early or not at all. */
  @Override
  public void maintain(Channel channel) throws IOException {
    if (System.nanoTime() - declaredAt > REDECLARE_NANOS) {
      declareChain(channel);
    }
  }

  private void declareChain(Channel channel) throws IOException {
    declaredAt = System.nanoTime();
    // Dead-lettering to the default exchange routes by the first routing key: the target queue.
    channel.exchangeDeclare(DUE, BuiltinExchangeType.FANOUT, true);
    declareQueue(channel, DUE, 0, "");
    channel.queueBind(DUE, DUE, "");
    for (int bit = 0; bit < BITS; bit++) {
      String name = level(bit);
      String next = level(bit - 1);
      channel.exchangeDeclare(
          name, BuiltinExchangeType.HEADERS, true, false, Map.of("alternate-exchange", next));
      declareQueue(channel, name, TICK_MILLIS << bit, next);
      channel.queueBind(name, name, "", Map.of("x-match", "all", BIT_HEADER + bit, true));
    }
  }

  private static void declareQueue(Channel channel, String name, long ttlMillis, String next)
      throws IOException {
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

  private static void settle(
      NavigableMap<Long, Outgoing> unconfirmed, long last, boolean multiple, Ending ending) {
    Map<Long, Outgoing> settled = unconfirmed.subMap(multiple ? 0 : last, true, last, true);
    settled.values().forEach(request -> request.end(ending));
    settled.clear();
  }
}
