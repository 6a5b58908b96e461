package dev.podrpc.internal.transport.amqp.lease;

import static java.util.Objects.requireNonNull;

import com.rabbitmq.client.BuiltinExchangeType;
import com.rabbitmq.client.Channel;
import dev.podrpc.internal.transport.amqp.AmqpConnection;
import dev.podrpc.internal.transport.amqp.PodExchange;
import dev.podrpc.internal.transport.amqp.WireHeaders;
import java.io.IOException;
import java.security.SecureRandom;
import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one lease is made of in the broker. A name is a binding on the {@link PodExchange}, and all
 * of a lease's names lead to one queue, which expires when it has had no consumer for the lease's
 * duration. The bindings go with it.
 *
 * <p>On RabbitMQ two auto-delete exchanges lie between. The <i>gate</i> lets everything through but
 * the lease's own probes. The <i>hub</i> can be bound to a new queue, so a pod whose node is lost
 * keeps all its names with one command. The embedded broker cannot bind exchanges to each other and
 * has one node, so there the names are bound to the queue itself, with a filter.
 *
 * <p>Only the reconnect loop's thread uses this.
 */
final class LeaseLayout {
  private static final String PREFIX = PodExchange.NAME + ".lease.";

  /** Older brokers route nothing to a queue whose node is down, and its names would seem free. */
  private static final String UNREACHABLE = PREFIX + "unreachable";

  private static final String PROBER = "podrpc_prober";

  private final long bits = new SecureRandom().nextLong();
  private final String id = HexFormat.of().toHexDigits(bits);
  private final String gate = PREFIX + id + ".gate";
  private final String hub = PREFIX + id + ".hub";
  private final long millis;
  private int generation;
  private boolean isDirect;
  private @Nullable String queue;

  LeaseLayout(Duration duration) {
    millis = duration.toMillis();
  }

  /** Starts to consume a queue. */
  interface Consuming {
    void from(String queue) throws IOException;
  }

  /** Makes the lease, or takes it up on a new connection. Returns false if it has expired. */
  boolean attach(AmqpConnection connection, Channel channel, Consuming consume) throws IOException {
    isDirect = !connection.quirks().deadLetters();
    String old = queue;
    if (isDirect && old != null) {
      boolean exists = connection.attempt(spare -> spare.queueDeclarePassive(old)) == null;
      if (exists) {
        consume.from(old);
      }
      return exists;
    }
    // The embedded broker reads the duration from the name.
    String next = PREFIX + id + "." + ++generation + "." + millis + "ms";
    PodExchange.declare(channel);
    channel.queueDeclare(
        next,
        true,
        false,
        false,
        isDirect ? Map.of() : Map.of("x-queue-type", "classic", "x-expires", millis));
    if (old != null && connection.attempt(spare -> spare.queueBind(next, hub, "")) != null) {
      channel.queueDelete(next);
      return false;
    }
    consume.from(next);
    if (!isDirect) {
      if (old == null) {
        declareExchanges(channel, next);
      } else {
        connection.deleteQueueWithoutWaiting(old);
      }
      channel.queueBind(next, UNREACHABLE, "");
    }
    queue = next;
    return true;
  }

  /** Fails unless the lease is alive. It then stays alive for its whole duration. */
  void renew(Channel channel) throws IOException {
    channel.queueDeclarePassive(requireNonNull(queue));
  }

  void bind(Channel channel, String name) throws IOException {
    if (isDirect) {
      String others = "%s IS NULL OR %s <> '%s'".formatted(PROBER, PROBER, id);
      channel.queueBind(queue, PodExchange.NAME, name, Map.of("x-filter-jms-selector", others));
    } else {
      channel.exchangeBind(gate, PodExchange.NAME, name);
    }
  }

  void unbind(Channel channel, String name) throws IOException {
    if (isDirect) {
      channel.queueUnbind(queue, PodExchange.NAME, name);
    } else {
      channel.exchangeUnbind(gate, PodExchange.NAME, name);
    }
  }

  /** The headers of a message that reaches every lease but this one. */
  Map<String, Object> probeHeaders() {
    return isDirect ? Map.of(PROBER, id) : headersOf(~bits);
  }

  /** Frees all its names now. */
  void delete(AmqpConnection connection) throws IOException {
    String last = queue;
    if (last != null && isDirect) {
      connection.attempt(spare -> spare.queueDelete(last));
    } else if (last != null) {
      connection.attempt(spare -> spare.exchangeDelete(gate));
      connection.deleteQueueWithoutWaiting(last);
    }
  }

  /** A gate passes a message that has any one of its bits, and a probe has the opposite of each. */
  private void declareExchanges(Channel channel, String to) throws IOException {
    channel.exchangeDeclare(UNREACHABLE, BuiltinExchangeType.FANOUT, true);
    channel.exchangeDeclare(
        hub, BuiltinExchangeType.FANOUT, true, true, Map.of("alternate-exchange", UNREACHABLE));
    channel.queueBind(to, hub, "");
    channel.exchangeDeclare(gate, BuiltinExchangeType.HEADERS, true, true, Map.of());
    Map<String, Object> match = headersOf(bits);
    match.put(WireHeaders.LOOKUP, true);
    match.put("x-match", "any");
    channel.exchangeBind(hub, gate, "", match);
  }

  private static Map<String, Object> headersOf(long bits) {
    Map<String, Object> headers = new HashMap<>();
    for (int bit = 0; bit < Long.SIZE; bit++) {
      headers.put("b" + bit, (bits >>> bit & 1) == 1);
    }
    return headers;
  }
}
