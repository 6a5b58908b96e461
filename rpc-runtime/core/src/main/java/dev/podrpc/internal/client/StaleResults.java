package dev.podrpc.internal.client;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import dev.podrpc.internal.context.Headers;
import dev.podrpc.internal.contract.MethodDescriptor;
import dev.podrpc.internal.contract.MethodName;
import dev.podrpc.internal.wire.Reply;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** The last good replies of {@code @ServeStale} methods, bounded by their bytes. */
final class StaleResults {
  private static final int ENTRY_OVERHEAD = 256;

  private record Key(
      MethodName method, String queue, ByteBuffer request, Map<String, String> headers) {}

  private record Kept(Reply reply, Duration maxAge) {}

  private final Cache<Key, Kept> cache;

  StaleResults(long maxBytes, LongSupplier clock) {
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

  Entry entry(MethodDescriptor method, String queue, byte[] request) {
    return new Entry(
        new Key(method.name(), queue, ByteBuffer.wrap(request), Map.of()), method.maxStale());
  }

  /**
   * Where the reply for one method and one set of arguments is kept. The reply stays encoded, so
   * that a caller who changes a result does not change it for the next.
   */
  final class Entry {
    private final Key key;
    private final Duration maxAge;

    private Entry(Key key, Duration maxAge) {
      this.key = key;
      this.maxAge = maxAge;
    }

    /** Headers can name a tenant, so a reply is served only to a call that has the same ones. */
    private Key keyWith(Map<String, String> headers) {
      return new Key(key.method(), key.queue(), key.request(), headers);
    }

    void keep(Reply reply, Map<String, String> headers) {
      cache.put(keyWith(headers), new Kept(reply, maxAge));
    }

    @Nullable Reply reply(Map<String, String> headers) {
      Kept kept = cache.getIfPresent(keyWith(headers));
      return kept == null ? null : kept.reply();
    }
  }
}
