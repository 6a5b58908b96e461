package dev.podrpc.internal.client;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.podrpc.internal.context.Headers;
import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.wire.Reply;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the last good replies of {@code @ServeStale} methods, and answers with one if a call fails.
 * A reply stays encoded, so that a caller who changes a result does not change it for the next.
 */
final class StaleResultStep implements CallStep {
  private static final int ENTRY_OVERHEAD = 256;

  /**
   * The request is encoded, so that arrays and mutable arguments compare by content. Headers can
   * name a tenant, so a reply is served only to a call that has the same ones.
   */
  private record Key(
      MethodName method, String queue, ByteBuffer request, Map<String, String> headers) {}

  private record Kept(Reply reply, Duration maxAge) {}

  private final Cache<Key, Kept> cache;
  private final ClientMetrics metrics;
  private final CallStep next;

  StaleResultStep(long maxBytes, LongSupplier clock, ClientMetrics metrics, CallStep next) {
    this.metrics = metrics;
    this.next = next;
    cache =
        Caffeine.newBuilder()
            .ticker(clock::getAsLong)
            .executor(Runnable::run)
            .maximumWeight(maxBytes)
            .weigher(
                (Key key, Kept kept) ->
                    ENTRY_OVERHEAD
                        + key.request().capacity()
                        + Headers.bytes(key.headers())
                        + (kept.reply().data() == null ? 0 : kept.reply().data().retainedBytes()))
            .expireAfter(Expiry.writing((Key key, Kept kept) -> kept.maxAge()))
            .build();
  }

  @Override
  public <R extends @Nullable Object> Running start(ClientCall<R> call, Consumer<Outcome<R>> done) {
    Invocation<R> invocation = call.invocation();
    if (invocation.method.maxStale().isZero() || invocation.delay != null) {
      return next.start(call, done);
    }
    Key key =
        new Key(
            invocation.method.name(),
            invocation.to.address().queue(),
            ByteBuffer.wrap(call.encode("", "")),
            call.headers());
    return next.start(call, outcome -> done.accept(keepOrReplace(invocation, key, outcome)));
  }

  private <R extends @Nullable Object> Outcome<R> keepOrReplace(
      Invocation<R> invocation, Key key, Outcome<R> outcome) {
    if (outcome instanceof Outcome.Succeeded<R> good && good.reply() != null) {
      cache.put(key, new Kept(good.reply(), invocation.method.maxStale()));
    }
    Kept kept =
        outcome instanceof Outcome.Failed<R> failed && failed.allowsFallback()
            ? cache.getIfPresent(key)
            : null;
    if (kept == null) {
      return outcome;
    }
    try {
      metrics.fellBack(invocation.method.name(), "stale");
      return Outcome.Succeeded.of(invocation.result.reply().apply(kept.reply()));
    } catch (Throwable thrown) { // Reading a reply runs the user's deserializers.
      return new Outcome.Aborted<>(thrown);
    }
  }
}
