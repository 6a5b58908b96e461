package dev.podrpc;

import dev.podrpc.internal.breaker.Purpose;
import dev.podrpc.internal.wire.Envelopes;
import dev.podrpc.internal.wire.MethodCodec;
import dev.podrpc.internal.wire.Reply;
import dev.podrpc.internal.wire.Signature;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A call of a contract's method. */
final class MethodCall<R extends @Nullable Object> extends Call<R> {
  /** What a runtime works out once for each method. */
  record Endpoint(Name name, Signature signature, MethodCodec codec) {}

  private final Endpoint endpoint;
  private final @Nullable Object[] arguments;
  private final @Nullable String breakerKey;
  private final StaleResults.@Nullable Slot stale;

  MethodCall(
      Endpoint endpoint,
      @Nullable Object[] arguments,
      @Nullable Duration timeout,
      @Nullable Duration delay,
      Parts parts) {
    super(
        endpoint.name(),
        endpoint.codec().queue(arguments),
        Purpose.CALL,
        timeout != null ? timeout : endpoint.signature().timeout(),
        delay);
    this.endpoint = endpoint;
    this.arguments = arguments;
    this.breakerKey = endpoint.codec().breakerKey(arguments);
    boolean keepsResults = delay == null && !endpoint.signature().maxStale().isZero();
    // The arguments' wire form stands for them, so that arrays and mutable objects compare well.
    this.stale =
        keepsResults
            ? parts.staleResults.slot(endpoint, queue, write(parts.envelopes, "", ""))
            : null;
  }

  @Override
  byte[] encode(Envelopes envelopes, String publisher, String requestId) {
    return write(envelopes, publisher, requestId);
  }

  @Override
  R decode(Reply reply) {
    R result = read(reply);
    if (stale != null && purpose == Purpose.CALL) {
      stale.keep(reply);
    }
    return result;
  }

  /**
   * The last good reply for the same arguments, if the method may use one and it is young enough.
   */
  @Nullable Reply staleReply() {
    return stale == null ? null : stale.reply();
  }

  @SuppressWarnings({
    "unchecked",
    "NullAway"
  }) // The codec was made from the type that R stands for.
  R read(Reply reply) {
    return purpose == Purpose.DELAYED ? null : (R) endpoint.codec().readResult(reply.data());
  }

  @Override
  boolean throwsErrors() {
    return true;
  }

  @Override
  boolean idempotent() {
    return endpoint.signature().idempotent();
  }

  @Override
  @Nullable String breakerKey() {
    return breakerKey;
  }

  @Override
  int valueMask() {
    return endpoint.codec().valueMask();
  }

  private byte[] write(Envelopes envelopes, String publisher, String requestId) {
    MethodCodec codec = endpoint.codec();
    return envelopes.request(
        endpoint.signature().route().verb(),
        codec.uri(arguments),
        publisher,
        requestId,
        codec.data(arguments));
  }
}
