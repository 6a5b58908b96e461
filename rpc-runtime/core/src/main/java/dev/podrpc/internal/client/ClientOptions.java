package dev.podrpc.internal.client;

import java.util.function.LongSupplier;

/**
 * The options of the calling side.
 *
 * @param serviceName the name that this service gives in its requests
 * @param clock monotonic nanoseconds for everything but timeouts, which tests can replace
 */
public record ClientOptions(
    String serviceName,
    int maxCallsInFlight,
    long maxBufferedBytes,
    int staleCacheBytes,
    LongSupplier clock) {}
