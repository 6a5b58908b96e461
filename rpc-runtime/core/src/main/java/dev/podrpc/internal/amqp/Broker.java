package dev.podrpc.internal.amqp;

import dev.podrpc.internal.thread.Ticker;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** How to reach the broker. {@code tls} is null for the JVM's default trust store. */
public record Broker(
    List<Node> nodes,
    String clientName,
    @Nullable SSLContext tls,
    Duration heartbeat,
    int maxMessageBytes,
    Ticker ticker) {
  private static final int CLIENT_DEFAULT = 64 << 20;

  /**
   * The largest message that is read at all; a larger one ends the connection. It is above the
   * limit, so that a message between the two can be refused by itself.
   */
  int maxReadBytes() {
    return (int) Math.min(Integer.MAX_VALUE, Math.max(CLIENT_DEFAULT, 2L * maxMessageBytes));
  }
}
