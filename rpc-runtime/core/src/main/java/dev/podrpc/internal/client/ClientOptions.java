package dev.podrpc.internal.client;

import dev.podrpc.internal.context.Interceptors;
import dev.podrpc.internal.contract.MethodRules;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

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
    int maxStreams,
    Duration streamResumeTimeout,
    int staleCacheBytes,
    LongSupplier clock,
    String queuePrefix,
    MethodRules.Table methods,
    Interceptors interceptors,
    Set<String> propagatedHeaders,
    boolean propagatesCancellation,
    @Nullable Executor callbackExecutor) {}
