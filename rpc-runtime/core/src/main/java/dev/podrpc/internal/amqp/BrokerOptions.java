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
    int maxMessageBytes) {}
