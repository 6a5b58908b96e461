package dev.podrpc.internal.amqp;

import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * How to connect to the broker.
 *
 * @param clientName how this runtime's connections are named in the broker's lists
 * @param tls the keys and trust for {@code amqps}, or null for the JVM's defaults
 */
public record BrokerOptions(
    List<BrokerAddress> addresses,
    String clientName,
    @Nullable SSLContext tls,
    Duration heartbeat,
    int maxMessageBytes) {
  private static final int CLIENT_DEFAULT = 64 << 20;

  /**
   * The largest message that the AMQP client reads; a larger one ends the connection. It is well
   * above our own limit, so that a message between the two fails only its own call.
   */
  int maxReadBytes() {
    return (int) Math.min(Integer.MAX_VALUE, Math.max(CLIENT_DEFAULT, 2L * maxMessageBytes));
  }
}
