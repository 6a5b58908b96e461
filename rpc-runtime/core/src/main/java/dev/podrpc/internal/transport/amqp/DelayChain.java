package dev.podrpc.internal.transport.amqp;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.podrpc.internal.transport.Address;
import dev.podrpc.internal.transport.BrokerProblem;
import java.io.IOException;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One connection's use of the delay queues. It picks the best {@link DelayLayout} that the broker
 * allows, and declares each part when a request first needs it. One thread at a time may use it.
 */
public final class DelayChain {
  /** The broker does not report a deleted queue, so each is declared again from time to time. */
  private static final long REDECLARE_NANOS = SECONDS.toNanos(30);

  private static final int MAX_REMEMBERED = 1000;
  private static final String EXCHANGES = "exchanges";

  /** The broker does not allow delay queues. */
  public static final class Refused extends Exception {
    private static final long serialVersionUID = 1;

    Refused(String cause) {
      super(
          "this broker cannot delay requests, which takes queues with a TTL and a dead-letter exchange, and all permissions on podrpc.delay.*: "
              + cause);
    }
  }

  private final AmqpConnection connection;
  private final RawTargets rawTargets;
  private final Map<String, Long> declaredAt = new HashMap<>();
  private DelayLayout layout = DelayLayout.V2;

  DelayChain(AmqpConnection connection) {
    this.connection = connection;
    rawTargets = new RawTargets(connection);
  }

  /** Whether {@link #prepare} has nothing to ask the broker. */
  public boolean isPrepared(Address to, Duration delay) {
    return parts(to, delay).keySet().stream().allMatch(this::isFresh);
  }

  /** Declares all that a request will pass through. */
  public void prepare(Address to, Duration delay) throws IOException, Refused {
    if (!connection.quirks().deadLetters()) {
      throw new Refused("it is not RabbitMQ");
    }
    BrokerProblem refusal = declare(to, delay);
    if (refusal != null && refusal.refused() && layout == DelayLayout.V2) {
      use(DelayLayout.V1);
      if (declare(to, delay) == null) {
        connection
            .warnings()
            .set(
                "delayed requests",
                "they use podrpc.delay.v1, which can lose them when the broker stops, because podrpc.delay.v2 was refused: "
                    + refusal.text());
        return;
      }
      use(DelayLayout.V2);
    }
    if (refusal != null) {
      throw new Refused(refusal.text());
    }
  }

  /** Writes a delay in a request's headers, and returns the exchange to publish the request to. */
  public String route(Duration delay, Map<String, Object> headers) {
    // The broker drops a message that seems to go round in a circle.
    headers
        .keySet()
        .removeIf(
            name -> name.matches("x-(first-|last-)?death.*|" + DelayLayout.BIT_HEADER + "\\d+"));
    BitSet bits = bits(delay);
    bits.stream().forEach(bit -> headers.put(DelayLayout.BIT_HEADER + bit, true));
    return layout.level(bits.length() - 1);
  }

  private void use(DelayLayout next) {
    layout = next;
    declaredAt.clear();
  }

  private @Nullable BrokerProblem declare(Address to, Duration delay) throws IOException {
    if (declaredAt.size() > MAX_REMEMBERED) {
      declaredAt.clear();
    }
    for (Map.Entry<String, AmqpConnection.ChannelCommands> part : parts(to, delay).entrySet()) {
      if (!isFresh(part.getKey())) {
        BrokerProblem refusal = attempt(part.getValue());
        if (refusal != null) {
          return refusal;
        }
        declaredAt.put(part.getKey(), System.nanoTime());
      }
    }
    return null;
  }

  private @Nullable BrokerProblem attempt(AmqpConnection.ChannelCommands part) throws IOException {
    try {
      return connection.attempt(part);
    } catch (QuorumProbe.SwitchedOff e) {
      return new BrokerProblem("the broker makes no quorum queues: " + e.getMessage(), true);
    }
  }

  private Map<String, AmqpConnection.ChannelCommands> parts(Address to, Duration delay) {
    Map<String, AmqpConnection.ChannelCommands> parts = new LinkedHashMap<>();
    parts.put(EXCHANGES, channel -> layout.declareExchanges(connection, channel));
    bits(delay).stream()
        .forEach(
            bit ->
                parts.put("bit " + bit, channel -> layout.declareLevel(connection, channel, bit)));
    if (!to.isPerPod() && layout == DelayLayout.V2) {
      parts.put(
          to.toString(),
          channel -> {
            if (to.kind() == Address.Kind.SHARED || rawTargets.isShared(to.queue())) {
              layout.declareTarget(connection, channel, to.queue());
            }
          });
    }
    return parts;
  }

  private boolean isFresh(String part) {
    Long at = declaredAt.get(part);
    return at != null && System.nanoTime() - at < REDECLARE_NANOS;
  }

  private static BitSet bits(Duration delay) {
    long ticks =
        delay.plusMillis(DelayLayout.TICK_MILLIS).minusNanos(1).toMillis()
            / DelayLayout.TICK_MILLIS;
    return BitSet.valueOf(new long[] {Math.min(ticks, (1L << DelayLayout.BITS) - 1)});
  }
}
