package dev.podrpc.internal.transport.amqp;

import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/**
 * How to connect to the broker. The suppliers are asked for each new connection.
 *
 * @param clientName how this runtime's connections are named in the broker's lists
 * @param podName how its replies name it
 * @param login replaces the user and password of the addresses, unless it is null
 * @param tls the keys and trust for {@code amqps}, or null for the JVM's defaults
 * @param packsReplies whether messages may share a pack at all
 * @param packsAllRequests whether those of methods that are not idempotent may too
 * @param claimLog whether pods use a stream to detect duplicates of delayed requests
 * @param delayExchange an existing exchange to bind each served queue to
 */
public record BrokerOptions(
    List<BrokerAddress> addresses,
    String clientName,
    String podName,
    @Nullable Supplier<Login> login,
    @Nullable Supplier<SSLContext> tls,
    Duration heartbeat,
    int maxMessageBytes,
    boolean packsReplies,
    boolean packsAllRequests,
    boolean quorumQueues,
    boolean claimLog,
    @Nullable String delayExchange,
    int maxDeliveries,
    Duration consumerTimeout) {
  Supplier<Login> loginFor(BrokerAddress address) {
    return login != null ? login : () -> new Login(address.user(), address.password(), false, null);
  }
}
